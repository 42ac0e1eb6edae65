#include "compiler/passes/argument_uses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "binary/use_abi.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr uint8_t anything = cpu::may_read | cpu::may_write;

uint8_t effect_of(const Use& use) {
  const User* user = use.getUser();
  if (isa<ICmpInst>(user)) return 0;
  if (isa<LoadInst>(user)) return cpu::may_read;
  if (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())
    return cpu::may_write;
  if (isa<MemIntrinsic>(user)) return use.getOperandNo() == 0 ? cpu::may_write : cpu::may_read;
  return anything;
}

// Sound because any use that is not followed here counts as both.
uint8_t uses_of(const Argument& parameter) {
  SmallSetVector<const Value*, 16> pointers;
  pointers.insert(&parameter);
  uint8_t uses = 0;
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (const Use& use : pointers[next]->uses()) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(use.getUser())) {
        pointers.insert(use.getUser());
      } else if (const Function* callee = callee_of(use.getUser())) {
        pointers.insert(callee->getArg(use.getOperandNo()));
      } else {
        uses |= effect_of(use);
      }
    }
  }
  return uses;
}

}  // namespace

std::vector<uint8_t> argument_uses(const Function& kernel, const KernelInfo& info) {
  std::vector<uint8_t> uses;
  for (auto [argument, parameter] : zip(info.arguments, kernel.args()))
    uses.push_back(argument.kind == ArgumentKind::global_pointer ? uses_of(parameter) : anything);
  return uses;
}

void define_argument_uses(Function& kernel, const KernelInfo& info) {
  define_bytes(*kernel.getParent(), cpu::uses_symbol, argument_uses(kernel, info));
}

}  // namespace tandem::compiler
