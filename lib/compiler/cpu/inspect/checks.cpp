#include "compiler/cpu/inspect/checks.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "binary/cpu_abi.hpp"
#include "binary/fault_abi.hpp"
#include "compiler/cpu/inspect/origins.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::FaultKind;

Module& module_of(const IRBuilderBase& builder) { return *builder.GetInsertBlock()->getModule(); }

Value* ask(IRBuilderBase& builder, StringRef work_item_function, unsigned dimension) {
  return builder.CreateCall(
      module_of(builder).getOrInsertFunction(work_item_function, word_type(builder), builder.getInt32Ty()),
      builder.getInt32(dimension));
}

std::string place_of(const DebugLoc& at) {
  return at && at.getLine() != 0 ? (at->getFilename() + ":" + Twine(at.getLine())).str() : "an unknown line";
}

// Leaves the builder where it was, which is now past the test.
void fault_if(IRBuilder<>& builder, Value* is_wrong, FaultKind kind, const Origin& origin, Value* amount) {
  Instruction& next = *builder.GetInsertPoint();
  Instruction* end = SplitBlockAndInsertIfThen(is_wrong, next.getIterator(), /*Unreachable=*/true,
                                               MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(end);
  SmallVector<Value*> arguments{group_word(builder, offsetof(cpu::WorkGroup, fault_receiver)),
                                builder.getInt32(static_cast<uint32_t>(kind)),
                                builder.CreateGlobalString(place_of(next.getDebugLoc())),
                                origin.name,
                                origin.offset,
                                amount,
                                origin.size};
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    arguments.push_back(ask(builder, "_Z13get_global_idj", dimension));
  auto* type =
      FunctionType::get(builder.getVoidTy(), map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  builder.CreateCall(module_of(builder).getOrInsertFunction(cpu::fault_symbol, type), arguments);
  builder.CreateRetVoid();
  end->eraseFromParent();
  builder.SetInsertPoint(&next);
}

struct Access {
  Instruction* at;
  Value* pointer;
  Value* bytes;
  FaultKind kind;
};

SmallVector<Access> find_accesses(Function& kernel) {
  const DataLayout& layout = kernel.getDataLayout();
  SmallVector<Access> found;
  for (Instruction& each : instructions(kernel)) {
    const auto add = [&](Value* pointer, Type* type, FaultKind kind) {
      Value* bytes = ConstantInt::get(layout.getIntPtrType(each.getContext()), layout.getTypeStoreSize(type));
      found.push_back({&each, pointer, bytes, kind});
    };
    if (Value* pointer = getLoadStorePointerOperand(&each))
      add(pointer, getLoadStoreType(&each), isa<LoadInst>(each) ? FaultKind::read : FaultKind::write);
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(each))
      add(each.getOperand(0), each.getOperand(1)->getType(), FaultKind::write);
    if (auto* copy = dyn_cast<MemTransferInst>(&each))
      found.push_back({&each, copy->getRawSource(), copy->getLength(), FaultKind::read});
    if (auto* fill = dyn_cast<MemIntrinsic>(&each))
      found.push_back({&each, fill->getRawDest(), fill->getLength(), FaultKind::write});
  }
  return found;
}

}  // namespace

void check_bounds(Function& kernel, const KernelInfo& info) {
  const SmallVector<Access> accesses = find_accesses(kernel);
  Origins origins(kernel, info);
  const auto known =
      map_to_vector(accesses, [&](const Access& access) { return origins.of(access.pointer); });
  for (const auto& [access, origin] : zip_equal(accesses, known)) {
    IRBuilder<> builder(access.at);
    Value* bytes = builder.CreateZExtOrTrunc(access.bytes, word_type(builder));
    Value* is_outside =
        builder.CreateOr(builder.CreateICmpUGT(origin.offset, origin.size),
                         builder.CreateICmpULT(builder.CreateSub(origin.size, origin.offset), bytes));
    Value* is_bounded = builder.CreateICmpNE(origin.size, Constant::getAllOnesValue(bytes->getType()));
    fault_if(builder, builder.CreateAnd({is_bounded, is_outside, builder.CreateIsNotNull(bytes)}),
             access.kind, origin, bytes);
  }
}

// Each barrier counts its arrivals in local memory. When they are no multiple of the group, some item is
// missing.
void check_barriers(Function& kernel) {
  Function* barrier = kernel.getParent()->getFunction("__tandem_barrier");
  if (!barrier || barrier->use_empty()) return;
  const SmallVector<User*> calls(barrier->users());
  IRBuilder<> start(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type* word = word_type(start);
  Value* items = ConstantInt::get(word, 1);
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    items = start.CreateMul(items, ask(start, "_Z14get_local_sizej", dimension));

  for (User* call : calls) {
    Type* type = start.getInt64Ty();
    auto* arrivals = new GlobalVariable(*kernel.getParent(), type, false, GlobalValue::InternalLinkage,
                                        UndefValue::get(type), "arrivals", nullptr,
                                        GlobalValue::NotThreadLocal, local_space);
    arrivals->setAlignment(Align(8));
    start.CreateStore(start.getInt64(0), arrivals);
    IRBuilder<> builder(cast<Instruction>(call));
    builder.CreateAtomicRMW(AtomicRMWInst::Add, arrivals, builder.getInt64(1), Align(8),
                            AtomicOrdering::Monotonic);
    builder.CreateCall(barrier);
    Value* arrived = builder.CreateTrunc(
        builder.CreateURem(builder.CreateLoad(type, arrivals), builder.CreateZExt(items, type)), word);
    const Origin group{ConstantPointerNull::get(builder.getPtrTy()), ConstantInt::get(word, 0), items};
    fault_if(builder, builder.CreateIsNotNull(arrived), FaultKind::barrier, group, arrived);
  }
  start.CreateCall(barrier);
}

}  // namespace tandem::compiler
