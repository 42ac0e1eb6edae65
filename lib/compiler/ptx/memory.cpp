#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "binary/use_abi.hpp"
#include "compiler/analysis/address.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

struct SpaceQuery {
  const char* name;
  const char* deferred;  // a name that lower_work_item_functions() leaves alone
  Intrinsic::ID instruction;
};

constexpr SpaceQuery space_queries[] = {
    {"__tandem_is_local", "__tandem_gpu_is_local", Intrinsic::nvvm_isspacep_shared},
    {"__tandem_is_private", "__tandem_gpu_is_private", Intrinsic::nvvm_isspacep_local}};

// Whether the module had such calls.
bool replace_calls(llvm::Module& module, StringRef name,
                   function_ref<Value*(IRBuilder<>&, CallInst&)> answer) {
  Function* function = module.getFunction(name);
  if (!function || function->use_empty()) return false;
  for (User* user : make_early_inc_range(function->users())) {
    auto* call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    call->replaceAllUsesWith(answer(builder, *call));
    call->eraseFromParent();
  }
  function->eraseFromParent();
  return true;
}

// As the work-group functions use it: a result, and a value of up to eight bytes for each work-item.
GlobalVariable* make_scratch(llvm::Module& module, const cpu::Variant& variant) {
  const auto [x, y, z] = variant.group_size;
  Type* type =
      ArrayType::get(Type::getInt64Ty(module.getContext()), 8 + (x ? x * y * z : ptx::max_group_size));
  auto* scratch = new GlobalVariable(module, type, false, GlobalValue::PrivateLinkage, UndefValue::get(type),
                                     "scratch", nullptr, GlobalValue::NotThreadLocal, local_space);
  scratch->setAlignment(Align(8));
  return scratch;
}

// Null for an instruction that writes nothing that a load could see, or does so in a function of its own.
const Value* written_through(const Instruction& instruction) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return store->getPointerOperand();
  return isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction) ? instruction.getOperand(0)
                                                                          : nullptr;
}

bool all_objects(const Value* pointer, function_ref<bool(const Value*)> test) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, test);
}

// A pointer that comes out of memory could lead into any buffer.
bool writes_only_known_objects(const Compilation& compilation) {
  for (Function* function : compilation.functions()) {
    for (const Instruction& instruction : instructions(function)) {
      SmallVector<const Value*> pointers;
      if (const Value* written = written_through(instruction)) pointers.push_back(written);
      if (callee_of(&instruction)) append_range(pointers, cast<CallInst>(instruction).args());
      for (const Value* pointer : pointers) {
        const auto* type = dyn_cast<PointerType>(pointer->getType());
        if (type && is_contained({global_space, generic_space}, type->getAddressSpace()) &&
            !all_objects(pointer, IsaPred<Argument, GlobalVariable, AllocaInst>))
          return false;
      }
    }
  }
  return true;
}

// With a larger term, a denormal in memory makes no difference, and none can result.
void add_exactly(AtomicRMWInst& add) {
  constexpr double least_safe_term = 0x1p-101;
  IRBuilder<> builder(&add);
  Value* term = add.getValOperand();
  Value* is_tiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, term),
                                         ConstantFP::get(add.getType(), least_safe_term));
  Instruction* if_tiny = nullptr;
  Instruction* if_large = nullptr;
  SplitBlockAndInsertIfThenElse(is_tiny, &add, &if_tiny, &if_large);
  PHINode* old = PHINode::Create(add.getType(), 2, "", add.getIterator());
  add.replaceAllUsesWith(old);
  add.moveBefore(if_large->getIterator());
  old->addIncoming(&add, add.getParent());

  builder.SetInsertPoint(if_tiny);
  Instruction* if_zero = nullptr;
  Instruction* otherwise = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateFCmpOEQ(term, ConstantFP::getZero(add.getType())), if_tiny,
                                &if_zero, &otherwise);
  PHINode* tiny_old = PHINode::Create(add.getType(), 2, "", if_tiny->getIterator());
  old->addIncoming(tiny_old, tiny_old->getParent());

  // Zeros are common, and change nothing but -0.
  builder.SetInsertPoint(if_zero);
  Value* exchange = builder.CreateAtomicCmpXchg(
      add.getPointerOperand(), builder.getInt32(0x80000000),
      builder.CreateBitCast(term, builder.getInt32Ty()), add.getAlign(), add.getOrdering(),
      AtomicCmpXchgInst::getStrongestFailureOrdering(add.getOrdering()));
  tiny_old->addIncoming(builder.CreateBitCast(builder.CreateExtractValue(exchange, 0), add.getType()),
                        if_zero->getParent());
  // LLVM makes a loop of a subtraction.
  builder.SetInsertPoint(otherwise);
  tiny_old->addIncoming(builder.CreateAtomicRMW(AtomicRMWInst::FSub, add.getPointerOperand(),
                                                builder.CreateFNeg(term), add.getAlign(), add.getOrdering()),
                        otherwise->getParent());
}

}  // namespace

void keep_atomic_denormals(Compilation& compilation) {
  SmallVector<AtomicRMWInst*> additions;
  for (Function* function : compilation.functions()) {
    for (Instruction& instruction : instructions(function)) {
      auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      if (!update || !is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, update->getOperation()))
        continue;
      if (update->getOperation() == AtomicRMWInst::FSub) {
        update->setOperand(1, IRBuilder<>(update).CreateFNeg(update->getValOperand()));
        update->setOperation(AtomicRMWInst::FAdd);
      }
      if (update->getType()->isFloatTy() && update->getPointerAddressSpace() != local_space)
        additions.push_back(update);
    }
  }
  if (compilation.code.flushes_denormals) return;
  for (AtomicRMWInst* add : additions) add_exactly(*add);
}

void lower_space_queries(llvm::Module& module) {
  for (const SpaceQuery& query : space_queries) {
    replace_calls(module, query.deferred, [&](IRBuilder<>& builder, CallInst& call) {
      return builder.CreateZExt(builder.CreateIntrinsic(query.instruction, call.getArgOperand(0)),
                                call.getType());
    });
  }
}

void lower_memory_queries(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  for (const SpaceQuery& query : space_queries)
    if (Function* function = module.getFunction(query.name)) function->setName(query.deferred);
  GlobalVariable* scratch = nullptr;
  replace_calls(module, "__tandem_group_scratch", [&](IRBuilder<>&, CallInst&) {
    return scratch = scratch ? scratch : make_scratch(module, compilation.code.assumes);
  });
  // The groups of a kernel that ignores them may be spread over several blocks.
  const SyncScope::ID group =
      compilation.code.ignores_groups ? SyncScope::ID{SyncScope::System} : block_scope(module.getContext());
  replace_calls(module, "__tandem_group_fence", [&](IRBuilder<>& builder, CallInst&) {
    return builder.CreateFence(AtomicOrdering::AcquireRelease, group);
  });
  compilation.object.prints =
      replace_calls(module, "__tandem_printf_buffer", [](IRBuilder<>& builder, CallInst& call) {
        return builder.CreateIntToPtr(group_word(builder, offsetof(cpu::WorkGroup, arena)), call.getType());
      });
}

SyncScope::ID block_scope(LLVMContext& context) { return context.getOrInsertSyncScopeID("block"); }

void scope_atomics(Function& function) {
  const SyncScope::ID device = function.getContext().getOrInsertSyncScopeID("device");
  const SyncScope::ID block = block_scope(function.getContext());
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (!instruction.isAtomic()) continue;
    if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
      // Fences for one direction need a later PTX.
      if (fence->getOrdering() != AtomicOrdering::SequentiallyConsistent)
        fence->setOrdering(AtomicOrdering::AcquireRelease);
      if (fence->getSyncScopeID() != block) fence->setSyncScopeID(device);
      continue;
    }
    const Value* pointer = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
    const SyncScope::ID scope = pointer->getType()->getPointerAddressSpace() == local_space ? block : device;
    setAtomicSyncScopeID(&instruction, scope);
    AtomicOrdering ordering = AtomicOrdering::Monotonic;
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      ordering = update->getOrdering();
      update->setOrdering(AtomicOrdering::Monotonic);
    } else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      ordering = exchange->getMergedOrdering();
      exchange->setSuccessOrdering(AtomicOrdering::Monotonic);
      exchange->setFailureOrdering(AtomicOrdering::Monotonic);
    }
    if (ordering == AtomicOrdering::Monotonic) continue;
    const bool is_total = ordering == AtomicOrdering::SequentiallyConsistent;
    IRBuilder<>(&instruction).CreateFence(is_total ? ordering : AtomicOrdering::AcquireRelease, scope);
    IRBuilder<>(instruction.getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, scope);
  }
}

void mark_read_only_loads(Compilation& compilation) {
  const bool knows_writes = writes_only_known_objects(compilation);
  const auto is_never_written = [&](const Value* object) {
    const auto* parameter = dyn_cast<Argument>(object);
    return knows_writes && parameter && parameter->getParent() == compilation.kernel &&
           parameter->getAttributes().hasAttribute(distinct_attribute) &&
           compilation.object.uses[parameter->getArgNo()] == cpu::may_read;
  };
  for (Function* function : compilation.functions()) {
    for (Instruction& instruction : instructions(function)) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (!load || !load->isSimple()) continue;
      if (load->getPointerAddressSpace() == constant_space ||
          all_objects(load->getPointerOperand(), is_never_written))
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    }
  }
}

}  // namespace tandem::compiler::gpu
