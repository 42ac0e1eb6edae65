#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/passes/private_memory.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/program_ir.hpp"
#include "compiler/vectorize/address.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {

uint64_t place_local_variables(Function& kernel) {
  constexpr Align cache_line = Align::Constant<64>();
  uint64_t bytes = 0;
  for (GlobalVariable& variable : make_early_inc_range(kernel.getParent()->globals())) {
    variable.removeDeadConstantUsers();
    if (variable.getAddressSpace() != local_space || variable.use_empty()) continue;
    const uint64_t size = kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
    const Align align =
        std::max(variable.getAlign().valueOrOne(), size >= cache_line.value() ? cache_line : Align());
    bytes = alignTo(bytes, std::min(align, Align(cpu::memory_alignment)));
    convertUsersOfConstantsToInstructions({&variable});
    IRBuilder<> builder(&*kernel.getEntryBlock().begin());
    Value* memory = call_primitive(builder, Primitive::local_memory, variable.getType());
    variable.replaceAllUsesWith(aligned_up(builder, displaced(builder, memory, bytes), align));
    variable.eraseFromParent();
    bytes += size + (align > cpu::memory_alignment ? align.value() : 0);
  }
  return bytes;
}

}  // namespace tandem::compiler
