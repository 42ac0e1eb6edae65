#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/private_memory.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {

uint64_t place_local_variables(llvm::Module& module) {
  constexpr Align cache_line = Align::Constant<64>();
  uint64_t bytes = 0;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.getAddressSpace() != local_space || variable.use_empty()) continue;
    const uint64_t size = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    const Align align =
        std::max(variable.getAlign().valueOrOne(), size >= cache_line.value() ? cache_line : Align());
    bytes = alignTo(bytes, std::min(align, Align(cpu::memory_alignment)));
    convertUsersOfConstantsToInstructions({&variable});
    SmallDenseMap<Function*, Value*> addresses;
    for (Use& use : make_early_inc_range(variable.uses())) {
      Function* function = cast<Instruction>(use.getUser())->getFunction();
      Value*& address = addresses[function];
      if (!address) {
        IRBuilder<> builder(&function->front().front());
        Value* memory = call_primitive(builder, Primitive::local_memory, variable.getType());
        address = aligned_up(builder, displaced(builder, memory, bytes), align);
      }
      use.set(address);
    }
    variable.eraseFromParent();
    bytes += size + (align > cpu::memory_alignment ? align.value() : 0);
  }
  return bytes;
}

}  // namespace tandem::compiler
