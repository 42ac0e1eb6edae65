// The part of EnginePrinter that joins ports to memories.
#include "compiler/rtl/engine/verilog.hpp"

namespace tandem::rtl {
namespace {

using std::string;
using std::to_string;

string element(const string& bus, size_t index) { return bus + "[" + to_string(index) + "]"; }

string padded(const string& bits, unsigned width, unsigned wanted) {
  return width == wanted ? bits : joined({bits, to_string(wanted - width) + "'d0"});
}

string write_payload(const EngineMemory& memory, unsigned bytes, const string& address, const string& data,
                     const string& enables) {
  return joined({address, padded(data, 8 * bytes, 8 * memory.window), padded(enables, bytes, memory.window)});
}

string answer_of(const string& name, const EngineMemory& memory, size_t port, unsigned bytes) {
  return name + "_answers[" + to_string(8 * memory.window * (port % memory.copies)) +
         "+:" + to_string(8 * bytes) + "]";
}

}  // namespace

// Gives its request.
string EnginePrinter::print_port(const Port& port, const string& granted, const string& answered,
                                 const string& answer) {
  const UnitUse& use = engine_.circuit.ports.at(&port);
  line("  // from {0}", describe(trace_.origins[port.first().origin]));
  return print_port(use, is_occupied(use) + " && " + operand(use, 0), granted, answered, answer);
}

string EnginePrinter::print_port(const UnitUse& use, const string& wanted, const string& granted,
                                 const string& answered, const string& answer) {
  const string name = "port" + to_string(ports_++);
  line("  wire {0}_ready, {0}_request;", name);
  line(
      "  tandem_port #(.WIDTH({1}), .LATENCY({2})) {0} (\n      .clk(clk), .reset(reset), "
      ".advance({3}advance), .wanted({4}),",
      name, use.node()->width, use.block->graph.timing(use.unit).latency, use.block->prefix, wanted);
  line(
      "      .ready({0}_ready), .request({0}_request), .granted({1}),\n      .answered({2}), .answer({3}), "
      ".data({4}));",
      name, granted, answered, answer.empty() ? "1'b0" : answer, printer_of(*use.block).name(use.node()));
  ready_[use.block].push_back(name + "_ready");
  return name + "_request";
}

void EnginePrinter::print_memory(const string& name, const EngineMemory& memory) {
  line("\n  // ---- {0}: {1}", name, plain(memory.object->name, " "));
  line(
      "  wire [{1}:0] {0}_read_granted, {0}_answered;\n  wire [{2}:0] {0}_write_granted;\n  wire [{3}:0] "
      "{0}_answers;",
      name, std::max(memory.read_ports(), 1U) - 1, std::max(memory.write_ports(), 1U) - 1,
      8 * memory.window * memory.copies - 1);
  Bus reads;
  Bus writes;
  for (const auto& [index, port] : llvm::enumerate(memory.reads)) {
    reads.requests.push_back(print_port(port, element(name + "_read_granted", index),
                                        element(name + "_answered", index),
                                        answer_of(name, memory, index, port.bytes)));
    reads.payloads.push_back(operand(engine_.circuit.ports.at(&port), 1));
  }
  for (const auto& [index, port] : llvm::enumerate(memory.writes)) {
    const UnitUse& use = engine_.circuit.ports.at(&port);
    writes.requests.push_back(print_port(port, element(name + "_write_granted", index)));
    writes.payloads.push_back(
        write_payload(memory, port.bytes, operand(use, 1), operand(use, 2), operand(use, 3)));
  }
  for (const unsigned bytes : memory.atomic_bytes) print_atomics(name, memory, bytes, reads, writes);
  if (writes.requests.empty()) writes = {{"1'b0"}, {to_string(32 + 9 * memory.window) + "'d0"}};
  print_storage(name, memory, reads, writes);
}

void EnginePrinter::print_atomics(const string& name, const EngineMemory& memory, unsigned bytes, Bus& reads,
                                  Bus& writes) {
  const string unit = name + "_atomics" + to_string(8 * bytes);
  const auto is_ours = [&](const Port& port) { return port.bytes == bytes; };
  const size_t count = llvm::count_if(memory.atomics, is_ours) + !memory.tallies.empty();
  line("  wire [{1}:0] {0}_granted, {0}_finished;\n  wire [{2}:0] {0}_old, {0}_new;", unit, count - 1,
       8 * bytes - 1);
  line("  wire [31:0] {0}_read_address, {0}_write_address;\n  wire {0}_reads, {0}_writes, {0}_idle;", unit);
  Bus own;
  unsigned operations = 0;
  if (!memory.tallies.empty()) {
    print_tally(name, memory);
    own = {{name + "_sum_request"}, {joined({name + "_sum", "36'd0"})}};
    operations = 1 << static_cast<unsigned>(AtomicOp::add);
  }
  for (const Port& port : llvm::make_filter_range(memory.atomics, is_ours)) {
    const UnitUse& use = engine_.circuit.ports.at(&port);
    const size_t index = own.requests.size();
    const auto op = static_cast<unsigned>(port.first().op);
    own.requests.push_back(print_port(port, element(unit + "_granted", index),
                                      element(unit + "_finished", index), unit + "_old"));
    own.payloads.push_back(
        joined({operand(use, 1), operand(use, 2), operand(use, 3), "4'd" + to_string(op)}));
    operations |= 1 << op;
  }
  const size_t reader = reads.requests.size();
  line(
      "  tandem_atomics #(.WIDTH({1}), .PORTS({2}), .OPERATIONS({3})) {0} (\n      .clk(clk), .reset(reset), "
      ".request({4}),\n      .payloads({5}),",
      unit, 8 * bytes, count, operations, joined(own.requests), joined(own.payloads));
  line(
      "      .granted({0}_granted), .finished({0}_finished), .old({0}_old), .idle({0}_idle),\n"
      "      .read_request({0}_reads), .read_address({0}_read_address), .read_granted({1}),\n      "
      ".answered({2}), .answer({3}),",
      unit, element(name + "_read_granted", reader), element(name + "_answered", reader),
      answer_of(name, memory, reader, bytes));
  line(
      "      .write_request({0}_writes), .write_address({0}_write_address), .write_data({0}_new),\n      "
      ".write_granted({1}));",
      unit, element(name + "_write_granted", writes.requests.size()));
  reads.requests.push_back(unit + "_reads");
  reads.payloads.push_back(unit + "_read_address");
  writes.requests.push_back(unit + "_writes");
  writes.payloads.push_back(
      write_payload(memory, bytes, unit + "_write_address", unit + "_new", repeated("1'b1", bytes)));
  idle_.push_back(unit + "_idle");
}

void EnginePrinter::print_tally(const string& name, const EngineMemory& memory) {
  line("  wire [{1}:0] {0}_tally_granted;\n  wire {0}_sum_request, {0}_tally_done;\n  wire [63:0] {0}_sum;",
       name, memory.tallies.size() - 1);
  Bus own;
  for (const auto& [index, port] : llvm::enumerate(memory.tallies)) {
    const UnitUse& use = engine_.circuit.ports.at(&port);
    own.requests.push_back(print_port(port, element(name + "_tally_granted", index)));
    own.payloads.push_back(joined({operand(use, 1), operand(use, 2)}));
  }
  line(
      "  tandem_tally #(.INDEX_BITS({1}), .PORTS({2}), .COPIES({3})) {0}_tally (\n"
      "      .clk(clk), .reset(reset), .clear(warming), .clear_index(tick[0+:{1}]), .request({4}),\n      "
      ".payloads({5}),",
      name, memory.tally_bits, memory.tallies.size(), memory.tally_copies, joined(own.requests),
      joined(own.payloads));
  line(
      "      .granted({0}_tally_granted), .finish(tiles_done), .done({0}_tally_done),\n"
      "      .sum_request({0}_sum_request), .sum({0}_sum), .sum_granted({0}_atomics32_granted[0]));",
      name);
  idle_.push_back(name + "_tally_done");
}

void EnginePrinter::print_combiner(const string& name, const EngineMemory& memory, const Bus& writes) {
  const auto [key_bits, run_bits] = engine_.combiner_shape(memory);
  unsigned align = 4;
  std::vector<string> keys;
  for (const auto& [index, port] : llvm::enumerate(memory.writes)) {
    for (const auto& [access, offset] : port.parts) align = llvm::MinAlign(align, access->bytes | offset);
    const string key = name + "_key" + to_string(index);
    line("  wire [{0}:0] {1} = {2};", most_key_bits - 1, key, operand(engine_.circuit.ports.at(&port), 4));
    keys.push_back(key + bounds({0, key_bits}));
  }
  line("  wire {0}_stores, {0}_store_granted, {0}_combined;\n  wire [67:0] {0}_store;", name);
  line(
      "  tandem_combiner #(.WINDOW({1}), .BANKS({2}), .ALIGN({3}), .WRITES({4}), .KEY_BITS({5}), "
      ".RUN_BITS({6})) {0} (",
      name, memory.window, llvm::PowerOf2Ceil(llvm::divideCeil(memory.window + 4 - align, 4)), align,
      keys.size(), key_bits, run_bits);
  line(
      "      .clk(clk), .reset(reset), .write_request({1}),\n      .writes({2}),\n      .keys({3}),\n"
      "      .write_granted({0}_write_granted), .finish(tiles_done), .done({0}_combined),\n"
      "      .store_request({0}_stores), .store({0}_store), .store_granted({0}_store_granted));",
      name, joined(writes.requests), joined(writes.payloads), joined(keys));
  idle_.push_back(name + "_combined");
}

void EnginePrinter::print_storage(const string& name, const EngineMemory& memory, const Bus& reads,
                                  const Bus& writes) {
  const string shape =
      llvm::formatv(".BANKS({0}), .WINDOW({1}), .ALIGN({2}), .READS({3}), .COPIES({4})", memory.banks,
                    memory.window, memory.align, memory.read_ports(), memory.copies);
  string write_side =
      llvm::formatv(".write_request({0}),\n      .writes({1}),\n      .write_granted({2}_write_granted)",
                    joined(writes.requests), joined(writes.payloads), name);
  const auto print_sides = [&](const char* end) {
    line(
        "      .clk(clk), .reset(reset), .read_request({1}),\n      .read_address({2}),\n"
        "      .read_granted({0}_read_granted), .answered({0}_answered), .answers({0}_answers),\n      "
        "{3}{4}",
        name, joined(reads.requests), joined(reads.payloads), write_side, end);
  };
  if (!memory.is_buffer()) {
    line("  tandem_scratch #(.ADDRESS_BITS({1}), {2}, .WRITES({3})) {0} (", name,
         engine_.address_bits(memory), shape, writes.requests.size());
    return print_sides(");");
  }

  const bool is_cached = memory.read_ports() != 0;
  line("  wire {0}_cache_idle, {0}_writer_idle, {0}_flush;", name);
  if (is_cached) {
    std::vector<string> lasts;
    for (const auto* ports : {&memory.reads, &memory.writes}) {
      for (const Port& port : *ports) lasts.push_back("8'd" + to_string(port.bytes - 1));
      for (const unsigned bytes : memory.atomic_bytes) lasts.push_back("8'd" + to_string(bytes - 1));
    }
    const string message = add_messages();
    line("  wire {0}_stores, {0}_store_granted;\n  wire [{1}:0] {0}_store;", name, 31 + 9 * memory.window);
    line(
        "  tandem_cache #(\n      .ARGUMENT({1}), .ADDRESS_BITS({2}), .FRAMES({3}), {4},\n      "
        ".WRITES({5}), .LASTS({6})\n  ) {0} (",
        name, memory.object->argument(), memory.address_bits, memory.frames, shape, memory.write_ports(),
        joined(lasts));
    print_sides(",");
    line(
        "      .store_request({0}_stores), .store({0}_store), .store_granted({0}_store_granted), "
        ".flush({0}_flush),\n"
        "      .stores_idle({0}_writer_idle), .idle({0}_cache_idle),\n      .supply(supply), .message({1}), "
        ".message_ready(messages_ready[{2}]));",
        name, message, message_streams_ - 1);
  } else {
    line("  assign {0}_cache_idle = 1'b1;\n  assign {0}_flush = 1'b0;", name);
  }
  const bool combines = memory.combiner_bits != 0;
  if (combines) print_combiner(name, memory, writes);
  if (is_cached || combines) {
    write_side = llvm::formatv(
        ".write_request({0}_stores), .writes({0}_store), .write_granted({0}_store_granted)", name);
  }
  if (memory.write_ports() == 0)
    return line("  assign {0}_writer_idle = 1'b1;\n  assign {0}_store_granted = 1'b0;", name);
  const string message = add_messages();
  line(
      "  tandem_writer #(.ARGUMENT({1}), .WINDOW({2}), .WRITES({3})) {0}_writer (\n      .clk(clk), "
      ".reset(reset), {4},",
      name, memory.object->argument(), combines ? 4 : memory.window,
      is_cached || combines ? 1 : memory.write_ports(), write_side);
  line(
      "      .flush({0}_flush || tiles_done), .idle({0}_writer_idle), .message({1}), "
      ".message_ready(messages_ready[{2}]));",
      name, message, message_streams_ - 1);
  idle_.insert(idle_.end(), {name + "_cache_idle", name + "_writer_idle"});
}

}  // namespace tandem::rtl
