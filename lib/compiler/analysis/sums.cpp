#include "compiler/analysis/sums.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {

bool is_blind_addition(const Value& value) {
  const auto* atomic = dyn_cast<AtomicRMWInst>(&value);
  return atomic && atomic->use_empty() && atomic->getOrdering() == AtomicOrdering::Monotonic &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, atomic->getOperation()) &&
         atomic->getPointerAddressSpace() == global_space &&
         is_contained({32U, 64U}, atomic->getType()->getIntegerBitWidth());
}

uint8_t bytes_of_sums(Function& kernel, const Argument& buffer) {
  SmallSetVector<const Value*, 16> uses;
  uses.insert(&buffer);
  unsigned sizes = 0;
  for (size_t next = 0; next < uses.size(); ++next) {
    if (is_blind_addition(*uses[next])) {
      sizes |= uses[next]->getType()->getIntegerBitWidth() / 8;
    } else if (next > 0 && !isa<GetElementPtrInst>(uses[next])) {
      return 0;
    }
    uses.insert_range(uses[next]->users());
  }
  const auto stays_apart = [&](const Instruction& each) {
    if (!each.mayReadOrWriteMemory() || uses.contains(&each) || primitive_of(&each) != Primitive::none)
      return true;
    const auto* atomic = dyn_cast<AtomicRMWInst>(&each);
    const Value* pointer = atomic ? atomic->getPointerOperand() : getLoadStorePointerOperand(&each);
    return pointer && are_distinct_objects(pointer, &buffer);
  };
  const bool is_distinct = buffer.getAttributes().hasAttribute(distinct_attribute);
  return isPowerOf2_32(sizes) && is_distinct && all_of(instructions(kernel), stays_apart) ? sizes : 0;
}

}  // namespace tandem::compiler
