#include "compiler/rtl/pipeline/verilog.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/pipeline/ports.hpp"

namespace tandem::rtl {
namespace {

using std::string;
using std::to_string;

// The user's names reach identifiers and comments only in characters that cannot end or steer either.
string plain(llvm::StringRef text, llvm::StringRef also_allowed = "") {
  string result = text.take_front(64).str();
  for (char& c : result) c = llvm::isAlnum(c) || also_allowed.contains(c) ? c : '_';
  return result;
}

string describe(const SourceLine& where) {
  return plain(llvm::sys::path::filename(where.file), ".-") + ":" + to_string(where.line);
}

string bounds(BitSpan bits) { return "[" + to_string(bits.end - 1) + ":" + to_string(bits.lowest) + "]"; }

string literal(const llvm::APInt& value) {
  const bool is_small = value.ult(256);
  return to_string(value.getBitWidth()) + (is_small ? "'d" : "'h") +
         llvm::StringRef(llvm::toString(value, is_small ? 10 : 16, false)).lower();
}

string repeated(const string& bits, unsigned copies) {
  return copies == 1 ? bits : "{" + to_string(copies) + "{" + bits + "}}";
}

string joined(const std::vector<string>& lowest_first) {
  if (lowest_first.size() == 1) return lowest_first.front();
  string text = "{";
  for (const auto& [i, part] : llvm::enumerate(llvm::reverse(lowest_first))) {
    text += (i == 0 ? "" : i % 6 == 0 ? ",\n      " : ", ") + part;
  }
  return text + "}";
}

string combine(Op op, const string& a, const string& b) {
  const auto as_signed = [](const string& text) { return "$signed(" + text + ")"; };
  const auto first_if = [&](const string& test) { return test + " ? " + a + " : " + b; };
  switch (op) {
    case Op::add: return a + " + " + b;
    case Op::sub: return a + " - " + b;
    case Op::bit_and: return a + " & " + b;
    case Op::bit_or: return a + " | " + b;
    case Op::bit_xor: return a + " ^ " + b;
    case Op::equal: return a + " == " + b;
    case Op::less_unsigned: return a + " < " + b;
    case Op::less_signed: return as_signed(a) + " < " + as_signed(b);
    case Op::shift_left: return a + " << " + b;
    case Op::shift_right: return a + " >> " + b;
    case Op::shift_right_signed: return as_signed(a) + " >>> " + b;
    case Op::dsp_multiply: return as_signed(a) + " * " + as_signed(b);
    case Op::min_unsigned: return first_if(combine(Op::less_unsigned, a, b));
    case Op::min_signed: return first_if(combine(Op::less_signed, a, b));
    case Op::max_unsigned: return first_if(combine(Op::less_unsigned, b, a));
    case Op::max_signed: return first_if(combine(Op::less_signed, b, a));
    default: throw std::logic_error(string("the operation ") + name_of(op) + " was not expanded");
  }
}

class Printer {
 public:
  Printer(const Dataflow& flow, const Schedule& schedule, const LogicPorts& ports)
      : flow_(flow), schedule_(schedule), ports_(ports), names_(flow.graph().size()) {
    std::map<string, unsigned> uses;
    unsigned cells = 0;
    for (Bits node : schedule.nodes()) {
      if (node->op == Op::input) {
        const string label = input_label(flow.input_of(node));
        const unsigned version = ++uses[label];
        names_[node->id] = version == 1 ? label : label + "_v" + to_string(version);
      } else if (!is_wiring(node->op)) {
        names_[node->id] = name_of(node->op) + ("_" + to_string(cells++));
      }
    }
  }

  string print(const string& module_name) {
    print_header(module_name);
    print_tables();
    print_inputs();
    print_stages();
    print_stores();
    print_reductions();
    line("endmodule\n\n/* verilator lint_on UNUSED */\n`default_nettype wire");
    return std::move(text_);
  }

 private:
  void line(const string& text) { text_ += text + "\n"; }

  string input_label(const Input& input) const {
    switch (input.kind) {
      case Input::Kind::index: return "index";
      case Input::Kind::global_offset: return "global_offset";
      case Input::Kind::global_size: return "global_size";
      case Input::Kind::local_size: return "local_size";
      case Input::Kind::groups: return "groups";
      default:
        return "arg_" + plain(flow_.kernel.arguments[input.place.argument].name) +
               (input.place.offset < 0 ? "_back" : "_at") + to_string(std::abs(input.place.offset));
    }
  }

  string describe_place(const Place& place) const {
    const string step = to_string(place.pace.stride) + (place.pace.from_launch ? " * index " : " * id ");
    const string offset = (place.offset < 0 ? "- " : "+ ") + to_string(std::abs(place.offset));
    const auto [argument, scale] = place.pace.shift;
    const string shift =
        scale == 0 ? "" : " + " + to_string(scale) + " * " + plain(flow_.kernel.arguments[argument].name);
    return "byte " + (place.pace.stride == 0 ? to_string(place.offset) : step + offset) + shift + " of " +
           plain(flow_.kernel.arguments[place.argument].name);
  }

  // Bits of an input or a cell, as they are in a stage.
  string piece(Bits node, BitSpan bits, unsigned stage) const {
    if (node->is_constant()) return literal(node->value().extractBits(bits.width(), bits.lowest));
    const Slot& slot = schedule_.slot(node);
    stage = schedule_.source_stage(node, stage);
    const bool is_held = stage != slot.stage;
    string name = names_[node->id] + (is_held ? "_s" + to_string(stage) : "");
    if (bits == (is_held ? slot.registers[stage - slot.stage - 1] : BitSpan{0, node->width})) return name;
    return name + (bits.width() == 1 ? "[" + to_string(bits.lowest) + "]" : bounds(bits));
  }

  string use(Bits value, unsigned stage) const {
    std::vector<string> parts;
    trace_wiring(value, {0, value->width}, [&](Bits source, BitSpan bits, unsigned copies) {
      parts.push_back(repeated(piece(source, bits, stage), copies));
    });
    return joined(parts);
  }

  string expression(Bits cell) const {
    const auto operand = [&](size_t i) { return use(cell->operands[i], schedule_.slot(cell).stage); };
    if (cell->op == Op::select) return operand(0) + " ? " + operand(1) + " : " + operand(2);
    if (cell->op == Op::table) return "table" + to_string(cell->parameter) + "[" + operand(0) + "]";
    return is_not(cell) ? "~" + operand(0) : combine(cell->op, operand(0), operand(1));
  }

  static string declare(const char* kind, BitSpan bits, const string& name) {
    return string("  ") + kind + " " + (bits.end == 1 ? "" : bounds(bits) + " ") + name;
  }

  void print_header(const string& module_name) {
    const auto port = [&](const char* direction, unsigned width, const string& name) {
      line(string("    ") + direction + " wire " + bounds({0, width}) + " " + name);
    };
    line("// Kernel " + plain(flow_.kernel.name) + " of " + describe(flow_.origins[0]) +
         ", generated by tandem-cc.");
    line("// It takes a work-item each clock and gives its stores " + to_string(schedule_.stages()) +
         " clocks later. NAME_sN is NAME in stage N.");
    line(
        "`default_nettype none\n// Shifts and truncations leave bits unread, and all kernels have the same "
        "ports.");
    line("/* verilator lint_off UNUSED */\n\nmodule " + module_name + " (");
    line("    input  wire clk,\n    input  wire clear,");
    port("input ", 32 * ports_.scalar_words, "scalars,");
    line("    input  wire in_valid,");
    port("input ", 32, "in_index,");
    port("input ", 8 * ports_.input_bytes, "in_data,");
    port("output", 8 * ports_.output_bytes, "out_data,");
    port("output", ports_.output_bytes, "out_enable,");
    port("output", 32 * ports_.result_words, "results");
    line(");");
  }

  void print_tables() {
    std::set<unsigned> printed;
    for (Bits node : schedule_.nodes()) {
      if (node->op != Op::table || !printed.insert(node->parameter).second) continue;
      const Table& table = flow_.graph().table(node->parameter);
      const string name = "table" + to_string(node->parameter);
      line(declare("reg", {0, node->width}, name) + "[0:" + to_string(table.size() - 1) + "];");
      // In many short blocks, since Yosys takes quadratic time over a long one.
      for (size_t first = 0; first < table.size(); first += 4) {
        text_ += "  initial begin";
        for (size_t i = first; i < std::min(first + 4, table.size()); ++i) {
          text_ += " " + name + "[" + to_string(i) + "] = " + literal(table[i]) + ";";
        }
        line(" end");
      }
      line("");
    }
  }

  string port_bits(const Input& input) const {
    if (input.kind == Input::Kind::index) return "in_index" + bounds({0, input.width});
    const unsigned lowest = 8 * position_of(ports_, input);
    return (input.is_steady() ? "scalars" : "in_data") + bounds({lowest, lowest + input.width});
  }

  void print_inputs() {
    for (Bits node : schedule_.nodes()) {
      if (node->op != Op::input) continue;
      const Input& input = flow_.input_of(node);
      line(declare("wire", {0, node->width}, names_[node->id]) + " = " + port_bits(input) + ";" +
           (input.kind == Input::Kind::buffer ? "  // " + describe_place(input.place) : ""));
    }
  }

  void print_stages() {
    std::vector<std::vector<Bits>> cells(schedule_.stages());
    std::vector<std::vector<Bits>> passing(schedule_.stages());
    for (Bits node : schedule_.nodes()) {
      const Slot& slot = schedule_.slot(node);
      if (!is_wiring(node->op)) cells[slot.stage].push_back(node);
      for (size_t i = 0; i < slot.registers.size(); ++i) passing[slot.stage + i].push_back(node);
    }
    for (unsigned stage = 0; stage < schedule_.stages(); ++stage) {
      line("\n  // Stage " + to_string(stage));
      std::optional<unsigned> origin;
      for (Bits cell : cells[stage]) {
        const bool is_new_line = std::exchange(origin, cell->origin) != cell->origin;
        line(declare("wire", {0, cell->width}, names_[cell->id]) + " = " + expression(cell) + ";" +
             (is_new_line ? "  // from " + describe(flow_.origins[cell->origin]) : ""));
      }
      string updates;
      for (Bits node : passing[stage]) {
        const Slot& slot = schedule_.slot(node);
        const BitSpan bits = slot.registers[stage - slot.stage];
        line(declare("reg", bits, piece(node, bits, stage + 1)) + ";");
        updates += "    " + piece(node, bits, stage + 1) + " <= " + piece(node, bits, stage) + ";\n";
      }
      if (!updates.empty()) line("  always @(posedge clk) begin\n" + updates + "  end");
    }
  }

  void print_stores() {
    unsigned at = 0;
    const auto assign = [&](unsigned bytes, const string& data, const string& enable) {
      line("  assign out_data" + bounds({8 * at, 8 * (at + bytes)}) + " = " + data + ";");
      line("  assign out_enable" + bounds({at, at + bytes}) + " = " + enable + ";");
      at += bytes;
    };
    const auto skip_to = [&](unsigned byte) {
      if (at < byte) assign(byte - at, "0", "0");
    };
    line("");
    unsigned start = 0;
    for (const LogicStream& stream : ports_.outputs) {
      for (const auto& [place, value, enable] : flow_.stores) {
        if (place.argument != stream.argument) continue;
        skip_to(start + place.offset - stream.offset);
        line("  // To " + describe_place(place));
        const unsigned bytes = value->width / 8;
        assign(bytes, use(value, schedule_.stages()), repeated(use(enable, schedule_.stages()), bytes));
      }
      start += stream.span;
    }
    skip_to(ports_.output_bytes);
  }

  void print_reductions() {
    if (flow_.reductions.empty()) return line("  assign results = 0;");
    const unsigned stages = schedule_.stages();
    line("\n  // Which stages hold a work-item.");
    line("  reg " + bounds({1, stages + 1}) + " valid;");
    line("  wire " + bounds({0, stages + 1}) + " valid_next = {valid, in_valid};");
    line("  always @(posedge clk) valid <= clear ? 0 : valid_next" + bounds({0, stages}) + ";");
    for (const auto& [i, reduction] : llvm::enumerate(flow_.reductions)) {
      const unsigned width = reduction.value->width;
      const unsigned lowest = 8 * ports_.results[i].at;
      const string total = "total" + to_string(i);
      const string part = "part" + to_string(i);
      line("\n  // The total at " + describe_place(reduction.place));
      line(declare("wire", {0, width}, part) + " = " + use(reduction.value, stages) + ";");
      line(declare("reg", {0, width}, total) + ";");
      line("  always @(posedge clk)");
      line("    if (clear) " + total + " <= " + port_bits({Input::Kind::buffer, width, reduction.place}) +
           ";");
      line("    else if (valid[" + to_string(stages) + "]) " + total +
           " <= " + combine(reduction.op, total, part) + ";");
      line("  assign results" + bounds({lowest, lowest + width}) + " = " + total + ";");
    }
  }

  const Dataflow& flow_;
  const Schedule& schedule_;
  const LogicPorts& ports_;
  std::vector<string> names_;  // by id
  string text_;
};

}  // namespace

string print_verilog(const string& module_name, const Dataflow& flow, const Schedule& schedule,
                     const LogicPorts& ports) {
  return Printer(flow, schedule, ports).print(module_name);
}

}  // namespace tandem::rtl
