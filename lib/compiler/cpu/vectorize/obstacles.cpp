#include "compiler/cpu/vectorize/obstacles.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/waits.hpp"
#include "compiler/cpu/vectorize/arithmetic.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_flat(const Type* type) {
  return type->isVoidTy() || type->isPointerTy() || type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
}

bool can_widen_types(const Instruction& instruction, const Shapes& shapes) {
  const Type* type = instruction.getType();
  if (isa<ExtractValueInst>(instruction)) return is_flat(type);
  if (isa<InsertValueInst>(instruction)) return type->isStructTy() && all_of(type->subtypes(), is_flat);
  const bool runs_by_lane = is_per_item(instruction) || !has_vector_form(instruction, shapes);
  const bool gives_pair = isa<CallInst, AtomicCmpXchgInst>(instruction) && type->isStructTy() &&
                          all_of(type->subtypes(), is_flat);
  return (gives_pair || is_flat(type)) && all_of(instruction.operands(), [&](const Value* operand) {
           return is_flat(operand->getType()) || (runs_by_lane && shapes[operand].is_uniform());
         });
}

// It would run lane by lane, which is no quicker than the whole region doing so.
bool is_slow_in_lanes(const Instruction& instruction, const Shapes& shapes) {
  const auto is_vector = [&](const Value* value) {
    return value->getType()->isVectorTy() && !shapes[value].is_uniform();
  };
  return accesses_odd_width(instruction) ||
         ((is_per_item(instruction) || !has_vector_form(instruction, shapes)) &&
          (is_vector(&instruction) || any_of(instruction.operands(), is_vector)));
}

bool is_contended(const AtomicCmpXchgInst& exchange, const Flow& flow, const Shapes& shapes) {
  return retried_exchange(*exchange.getParent()) && shapes[exchange.getPointerOperand()].is_uniform() &&
         shapes.divergence().runs_together(flow.loops().getLoopFor(exchange.getParent())->getLoopPreheader());
}

}  // namespace

std::optional<Obstacle> find_obstacle(const Flow& flow) {
  const Shapes shapes = Shapes::of_group(flow);
  std::optional<Obstacle> found;
  if (const SmallVector<Wait, 2> waits = find_waits(flow); !waits.empty())
    found = {waits.front().access,
             "an atomic or volatile access ends a loop, which may wait for another work-item"};
  for (const Instruction& instruction : instructions(flow.function())) {
    if (instruction.isTerminator() || shapes[&instruction].is_uniform()) continue;
    const auto no_form = [&] {
      return std::string("no vector form for this ") + instruction.getOpcodeName();
    };
    if (!can_widen_types(instruction, shapes)) return Obstacle{&instruction, no_form(), true};
    if (found) continue;
    if (is_slow_in_lanes(instruction, shapes)) found = {&instruction, no_form()};
    if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
        exchange && is_contended(*exchange, flow, shapes))
      found = {exchange, "all work-items retry an exchange at one address, which is quicker one by one"};
  }
  return found;
}

}  // namespace tandem::compiler
