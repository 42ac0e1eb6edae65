#include "compiler/rtl/pipeline/stages.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

using std::string;
using std::to_string;

string literal(const llvm::APInt& value) {
  const bool is_small = value.ult(256);
  return to_string(value.getBitWidth()) + (is_small ? "'d" : "'h") +
         llvm::StringRef(llvm::toString(value, is_small ? 10 : 16, false)).lower();
}

}  // namespace

string plain(llvm::StringRef text, llvm::StringRef also_allowed) {
  string result = text.take_front(64).str();
  for (char& c : result) c = llvm::isAlnum(c) || also_allowed.contains(c) ? c : '_';
  return result;
}

string describe(const SourceLine& where) {
  return plain(llvm::sys::path::filename(where.file), ".-") + ":" + to_string(where.line);
}

string bounds(BitSpan bits) { return "[" + to_string(bits.end - 1) + ":" + to_string(bits.lowest) + "]"; }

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

StagePrinter::StagePrinter(const Schedule& schedule, string prefix)
    : schedule_(schedule), prefix_(std::move(prefix)) {
  unsigned cells = 0;
  for (Bits node : schedule.nodes()) {
    names_.resize(node->id + 1);
    if (node->op == Op::input) names_.back() = prefix_ + "input" + to_string(node->parameter);
    if (!is_wiring(node->op)) names_.back() = prefix_ + name_of(node->op) + "_" + to_string(cells++);
  }
}

// Bits of an input or a cell, as they are in a stage.
string StagePrinter::piece(Bits node, BitSpan bits, unsigned stage) const {
  if (node->is_constant()) return literal(node->value().extractBits(bits.width(), bits.lowest));
  const Slot& slot = schedule_.slot(node);
  stage = schedule_.source_stage(node, stage);
  const bool is_held = stage != slot.stage;
  string name = names_[node->id] + (is_held ? "_s" + to_string(stage) : "");
  if (bits == (is_held ? slot.registers[stage - slot.stage - 1] : BitSpan{0, node->width})) return name;
  return name + (bits.width() == 1 ? "[" + to_string(bits.lowest) + "]" : bounds(bits));
}

string StagePrinter::use(Bits value, unsigned stage) const {
  std::vector<string> parts;
  trace_wiring(value, {0, value->width}, [&](Bits source, BitSpan bits, unsigned copies) {
    parts.push_back(repeated(piece(source, bits, stage), copies));
  });
  return joined(parts);
}

string StagePrinter::expression(Bits cell) const {
  const auto operand = [&](size_t i) { return use(cell->operands[i], schedule_.slot(cell).stage); };
  if (cell->op == Op::select) return operand(0) + " ? " + operand(1) + " : " + operand(2);
  if (cell->op == Op::table) return prefix_ + "table" + to_string(cell->parameter) + "[" + operand(0) + "]";
  return is_not(cell) ? "~" + operand(0) : combine(cell->op, operand(0), operand(1));
}

string declare(const char* kind, BitSpan bits, const string& name) {
  return string("  ") + kind + " " + (bits.end == 1 ? "" : bounds(bits) + " ") + name;
}

string StagePrinter::tables() const {
  string text;
  const auto line = [&](const string& words) { text += words + "\n"; };
  std::set<unsigned> printed;
  for (Bits node : schedule_.nodes()) {
    if (node->op != Op::table || !printed.insert(node->parameter).second) continue;
    const Table& table = node->graph->table(node->parameter);
    const string name = prefix_ + "table" + to_string(node->parameter);
    line(declare("reg", {0, node->width}, name) + "[0:" + to_string(table.size() - 1) + "];");
    // In many short blocks, since Yosys takes quadratic time over a long one.
    for (size_t first = 0; first < table.size(); first += 4) {
      text += "  initial begin";
      for (size_t i = first; i < std::min(first + 4, table.size()); ++i) {
        text += " " + name + "[" + to_string(i) + "] = " + literal(table[i]) + ";";
      }
      line(" end");
    }
    line("");
  }
  return text;
}

string StagePrinter::stages(std::span<const SourceLine> origins, const string& enable) const {
  string text;
  const auto line = [&](const string& words) { text += words + "\n"; };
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
      const bool is_new_line = std::exchange(origin, cell->origin) != cell->origin && !origins.empty();
      line(declare("wire", {0, cell->width}, names_[cell->id]) +
           (cell->op == Op::unit ? "" : " = " + expression(cell)) + ";" +
           (is_new_line ? "  // from " + describe(origins[cell->origin]) : ""));
    }
    string updates;
    for (Bits node : passing[stage]) {
      const Slot& slot = schedule_.slot(node);
      const BitSpan bits = slot.registers[stage - slot.stage];
      line(declare("reg", bits, piece(node, bits, stage + 1)) + ";");
      updates += "    " + piece(node, bits, stage + 1) + " <= " + piece(node, bits, stage) + ";\n";
    }
    if (!updates.empty())
      line("  always @(posedge clk) " + (enable.empty() ? "" : "if (" + enable + ") ") + "begin\n" + updates +
           "  end");
  }
  return text;
}

}  // namespace tandem::rtl
