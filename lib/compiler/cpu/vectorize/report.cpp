#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

#include "compiler/cpu/vectorize/plan.hpp"
#include "compiler/cpu/vectorize/serial.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

unsigned line_of(const Instruction& instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

StringRef describe_access(const AccessGroup& group) {
  switch (group.kind()) {
    case AccessKind::uniform:
    case AccessKind::consecutive:
      return group.is_likely ? "an address pattern that is checked for each vector" : "";
    case AccessKind::shuffled: return "an address pattern that is checked for each vector";
    case AccessKind::interleaved: return "strided accesses, done by wide ones and shuffles";
    case AccessKind::transposed: return "a run of elements for each work-item, transposed in registers";
    case AccessKind::scattered: break;
  }
  return group.stores ? "a scatter: neighbouring work-items store to unrelated addresses"
                      : "a gather: neighbouring work-items load from unrelated addresses";
}

StringRef describe_instruction(const Instruction& instruction, const TileAnalysis& analysis) {
  const Shapes& shapes = analysis.shapes;
  if (shapes.is_skipped(instruction.getParent())) return "";
  if (instruction.isTerminator())
    return shapes.divergence().splits(instruction.getParent())
               ? "work-items may branch apart, and run under masks"
               : "";
  if (!shapes[&instruction].is_vector() || is_collective(primitive_of(&instruction))) return "";
  if (const AccessGroup* group = analysis.accesses.group_of(instruction)) return describe_access(*group);
  if (callee_of(&instruction)) return "a call that stays a call";
  if (is_combinable(instruction, shapes)) return "one atomic for all work-items of a step";
  return is_per_item(instruction) ? "an atomic, volatile access or call that runs lane by lane" : "";
}

}  // namespace

std::string describe(const Flow& flow, const Plan& plan) {
  std::set<unsigned> lines;
  for (const Instruction& instruction : instructions(flow.function())) lines.insert(line_of(instruction));
  lines.erase(0);
  std::string text =
      lines.empty() ? "region: " : formatv("lines {0}-{1}: ", *lines.begin(), *lines.rbegin()).str();
  if (plan.obstacle && !plan.obstacle->at) return text + "scalar: " + plan.obstacle->reason + '\n';
  if (plan.obstacle)
    return text +
           formatv("scalar\n  line {0}: {1}\n", line_of(*plan.obstacle->at), plan.obstacle->reason).str();
  if (!plan.full && !plan.partial) return text + "scalar\n";

  const Tile& tile = plan.full ? *plan.full : *plan.partial;
  text += formatv("{0} x {1} lanes along dimension {2}", tile.parts, tile.width, tile.lane_dimension);
  if (tile.is_sub_group) text += ", which are one sub-group";
  if (tile.rows > 1) text += formatv(", {0} rows along dimension {1}", tile.rows, tile.row_dimension);
  text += '\n';
  const TileAnalysis analysis(flow, tile);
  std::set<std::pair<unsigned, StringRef>> remarks;
  for (const Instruction& instruction : instructions(flow.function()))
    if (const StringRef remark = describe_instruction(instruction, analysis); !remark.empty())
      remarks.emplace(line_of(instruction), remark);
  for (const auto& [line, remark] : remarks) text += formatv("  line {0}: {1}\n", line, remark);
  return text;
}

}  // namespace tandem::compiler
