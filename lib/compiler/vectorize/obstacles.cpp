#include <llvm/IR/InstIterator.h>

#include "compiler/vectorize/arithmetic.hpp"
#include "compiler/vectorize/widen.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

bool is_scalar(const Type* type) {
  return type->isVoidTy() || type->isIntOrPtrTy() || type->isFloatingPointTy();
}

bool can_widen_types(const Instruction& instruction, const Shapes& shapes) {
  const bool runs_by_lane = is_per_item(instruction) || !has_vector_form(instruction, shapes);
  const auto can_widen = [&](const Type* type) {
    return is_scalar(type) || (!runs_by_lane && (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()));
  };
  const Type* type = instruction.getType();
  if (isa<ExtractValueInst>(instruction)) return can_widen(type);
  const bool gives_pair = isa<CallInst, AtomicCmpXchgInst>(instruction) && type->isStructTy() &&
                          all_of(type->subtypes(), can_widen);
  return (gives_pair || can_widen(type)) && all_of(instruction.operands(), [&](const Value* operand) {
           return can_widen(operand->getType()) || (runs_by_lane && shapes[operand].is_uniform());
         });
}

// Vectors of other widths are packed, unlike arrays of them.
bool accesses_odd_width(const Instruction& instruction) {
  if (!isa<LoadInst, StoreInst>(instruction)) return false;
  const uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(getLoadStoreType(&instruction));
  return getLoadStoreType(&instruction)->getScalarType()->isIntegerTy(1) || bits < 8 || !isPowerOf2_64(bits);
}

bool steers_branch_in(const Instruction& source, const Loop& loop) {
  SmallPtrSet<const Instruction*, 16> seen{&source};
  SmallVector<const Instruction*> pending{&source};
  while (!pending.empty()) {
    for (const User* user : pending.pop_back_val()->users()) {
      const auto* instruction = cast<Instruction>(user);
      if (!loop.contains(instruction)) continue;
      if (isa<BranchInst>(instruction)) return true;
      if (seen.insert(instruction).second) pending.push_back(instruction);
    }
  }
  return false;
}

// A lane that waits for another lane of its own vector would wait for ever.
bool may_wait(const Instruction& instruction, const Flow& flow) {
  const Loop* loop = flow.loops().getLoopFor(instruction.getParent());
  return loop && (instruction.isAtomic() || instruction.isVolatile()) &&
         steers_branch_in(instruction, *loop->getOutermostLoop());
}

}  // namespace

std::optional<Obstacle> find_obstacle(const Flow& flow) {
  const Shapes shapes = Shapes::of_group(flow);
  for (const Instruction& instruction : instructions(flow.function())) {
    if (instruction.isTerminator() || shapes[&instruction].is_uniform()) continue;
    if (may_wait(instruction, flow))
      return Obstacle{&instruction,
                      "a loop branches on an atomic or volatile access, and may wait for another item"};
    if (!can_widen_types(instruction, shapes) || accesses_odd_width(instruction))
      return Obstacle{&instruction, std::string("no vector form for this ") + instruction.getOpcodeName()};
  }
  return std::nullopt;
}

}  // namespace tandem::compiler
