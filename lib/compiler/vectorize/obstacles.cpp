#include "compiler/vectorize/obstacles.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/vectorize/arithmetic.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

bool is_flat(const Type* type) {
  return type->isVoidTy() || type->isPointerTy() || type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
}

bool can_widen_types(const Instruction& instruction, const Shapes& shapes) {
  const Type* type = instruction.getType();
  if (isa<ExtractValueInst>(instruction)) return is_flat(type);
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

// Whether the value is what the exchange's address held a moment ago.
bool is_recent_content(const Value* value, const AtomicCmpXchgInst& exchange) {
  match(value, m_BitCast(m_Value(value)));
  if (const auto* load = dyn_cast<LoadInst>(value))
    return load->getParent() == exchange.getParent() &&
           load->getPointerOperand() == exchange.getPointerOperand();
  const auto* phi = dyn_cast<PHINode>(value);
  return phi && phi->getParent() == exchange.getParent() &&
         match(phi->getIncomingValueForBlock(phi->getParent()),
               m_CombineOr(m_ExtractValue<0>(m_Specific(&exchange)),
                           m_BitCast(m_ExtractValue<0>(m_Specific(&exchange)))));
}

// The exchange of a loop that only retries it until it succeeds, as an atomic float addition does.
// That waits for nobody: in each round at least one lane gets through.
const AtomicCmpXchgInst* retried_exchange(const BasicBlock& block) {
  const Value* source = nullptr;
  BasicBlock* on_success = nullptr;
  BasicBlock* on_failure = nullptr;
  if (!match(block.getTerminator(), m_Br(m_ExtractValue<1>(m_Value(source)), on_success, on_failure)))
    return nullptr;
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(source);
  const bool retries =
      exchange && exchange->getParent() == &block && on_failure == &block && on_success != &block;
  return retries && is_recent_content(exchange->getCompareOperand(), *exchange) ? exchange : nullptr;
}

bool is_contended(const AtomicCmpXchgInst& exchange, const Flow& flow, const Shapes& shapes) {
  return retried_exchange(*exchange.getParent()) && shapes[exchange.getPointerOperand()].is_uniform() &&
         shapes.divergence().runs_together(flow.loops().getLoopFor(exchange.getParent())->getLoopPreheader());
}

// Whether the value decides, by data or by control, when a loop around it ends.
bool decides_exit(const Instruction& source, const Flow& flow) {
  const Loop* innermost = flow.loops().getLoopFor(source.getParent());
  if (!innermost) return false;
  const Loop* outermost = innermost->getOutermostLoop();
  const bool is_retry = retried_exchange(*source.getParent()) != nullptr;
  Divergence effects(flow);
  SmallSetVector<const Instruction*, 16> affected;
  affected.insert(&source);
  for (size_t next = 0; next < affected.size(); ++next) {
    const Instruction* instruction = affected[next];
    for (const User* user : instruction->users())
      if (outermost->contains(cast<Instruction>(user))) affected.insert(cast<Instruction>(user));
    if (!isa<BranchInst>(instruction)) continue;
    effects.split_at(instruction->getParent());
    for (const BasicBlock* block : outermost->blocks())
      if (effects.joins(block)) affected.insert_range(make_pointer_range(block->phis()));
  }
  for (const Loop* loop = is_retry ? innermost->getParentLoop() : innermost; loop;
       loop = loop->getParentLoop())
    if (effects.splits(loop)) return true;
  return false;
}

}  // namespace

const Instruction* find_wait(const Flow& flow) {
  for (const Instruction& instruction : instructions(flow.function()))
    if ((instruction.isAtomic() || instruction.isVolatile()) && decides_exit(instruction, flow))
      return &instruction;
  return nullptr;
}

std::optional<Obstacle> find_obstacle(const Flow& flow) {
  const Shapes shapes = Shapes::of_group(flow);
  std::optional<Obstacle> found;
  if (const Instruction* wait = find_wait(flow))
    found = {wait, "an atomic or volatile access ends a loop, which may wait for another work-item"};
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
