#include "compiler/ptx/short_kernels.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/sums.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler::gpu {
namespace {

// The assembler makes a call of it, which no load can cross.
bool is_routine(const Instruction& each) {
  return each.getType()->getScalarType()->isDoubleTy() &&
         (each.getOpcode() == Instruction::FDiv || match(&each, m_Sqrt(m_Value())));
}

bool is_short(const Compilation& compilation) {
  constexpr unsigned longest_kernel = 160;
  const Function& kernel = *compilation.kernel;
  return !compilation.cooperates && !has_flag(compilation.module, flag_debug) && !has_loops(kernel) &&
         !makes_calls(kernel) && kernel.getInstructionCount() <= longest_kernel &&
         none_of(kernel.front(), IsaPred<AllocaInst>);
}

bool is_global_id(const Value* value, unsigned dimension) {
  while (isa<CastInst>(value)) value = cast<CastInst>(value)->getOperand(0);
  return primitive_of(value) == Primitive::global_id &&
         primitive_argument(cast<CallInst>(value)) == dimension;
}

// Such as x * height.
bool spreads_dimension_0(const Value* value) {
  constexpr uint64_t least_factor = 16;
  const Value* a = nullptr;
  const Value* b = nullptr;
  uint64_t number = 0;
  if (match(value, m_Shl(m_Value(a), m_ConstantInt(number))))
    return is_global_id(a, 0) && number >= Log2_64(least_factor);
  if (!match(value, m_Mul(m_Value(a), m_Value(b)))) return false;
  return (is_global_id(a, 0) || is_global_id(b, 0)) &&
         (!match(b, m_ConstantInt(number)) || number >= least_factor);
}

bool stores_by_columns(const Instruction& instruction) {
  if (!isa<StoreInst>(instruction)) return false;
  SmallSetVector<const Value*, 16> terms;
  terms.insert(getLoadStorePointerOperand(&instruction));
  for (size_t next = 0; next < terms.size(); ++next) {
    const auto* term = dyn_cast<Instruction>(terms[next]);
    if (term && !isa<LoadInst>(term)) terms.insert_range(term->operand_values());
  }
  return any_of(terms, spreads_dimension_0) &&
         any_of(terms, [](const Value* term) { return is_global_id(term, 1); });
}

// It must have all the kernel's atomics, fences included.
const Argument* tallied_parameter(Function& kernel) {
  const Value* buffer = nullptr;
  for (const Instruction& each : instructions(kernel)) {
    if (!each.isAtomic()) continue;
    if (!is_blind_addition(each)) return nullptr;
    const Value* object = getUnderlyingObject(each.getOperand(0), 0);
    if (buffer && buffer != object) return nullptr;
    buffer = object;
  }
  const auto* parameter = dyn_cast<Argument>(buffer);
  return parameter && bytes_of_sums(kernel, *parameter) == sizeof(uint32_t) ? parameter : nullptr;
}

void barrier(IRBuilder<>& builder) {
  builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, builder.getInt32(0));
}

}  // namespace

BlockPlan plan_blocks(const Compilation& compilation) {
  if (!is_short(compilation)) return {};
  const auto all = instructions(*compilation.kernel);
  const bool ignores_groups = compilation.code.ignores_groups;
  if (any_of(all, std::mem_fn(&Instruction::isAtomic))) {
    const Argument* tallied = ignores_groups ? tallied_parameter(*compilation.kernel) : nullptr;
    return {.blocks_at_once = tallied ? 16U : 1U, .tallied = tallied};
  }
  if (ignores_groups && any_of(all, stores_by_columns)) return {.walks_columns = true};
  return {.blocks_at_once = any_of(all, is_routine) ? 1U : 4U};
}

void Tally::surround(Instruction* begin, Instruction* end) const {
  SmallVector<AtomicRMWInst*> additions;
  for (Instruction& each : instructions(begin->getFunction()))
    if (auto* add = dyn_cast<AtomicRMWInst>(&each)) additions.push_back(add);
  for (AtomicRMWInst* add : additions) redirect(*add);

  IRBuilder<> builder(begin);
  Value* offset = for_own_words(builder);
  builder.CreateStore(builder.getInt32(0), builder.CreatePtrAdd(table_, offset));
  builder.SetInsertPoint(begin);
  barrier(builder);

  builder.SetInsertPoint(end);
  barrier(builder);
  offset = for_own_words(builder);
  Value* sum = builder.CreateLoad(builder.getInt32Ty(), builder.CreatePtrAdd(table_, offset));
  // The buffer may be shorter than the table.
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(sum), builder.GetInsertPoint(), false));
  builder.CreateAtomicRMW(AtomicRMWInst::Add, builder.CreatePtrAdd(buffer_, offset), sum, Align(4),
                          AtomicOrdering::Monotonic, additions.front()->getSyncScopeID());
}

void Tally::redirect(AtomicRMWInst& add) const {
  IRBuilder<> builder(&add);
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), add.getPointerOperand(), buffer_);
  Instruction* near = nullptr;
  Instruction* far = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpULT(offset, builder.getInt64(words * sizeof(uint32_t))),
                                &add, &near, &far);
  add.moveBefore(far->getIterator());
  builder.SetInsertPoint(near);
  builder.CreateAtomicRMW(add.getOperation(), builder.CreatePtrAdd(table_, offset), add.getValOperand(),
                          Align(4), AtomicOrdering::Monotonic, block_scope(builder.getContext()));
}

Value* Tally::for_own_words(IRBuilder<>& builder) const {
  static_assert(words >= ptx::max_free_block_size);  // so that the body runs at least once
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* after = before->splitBasicBlock(builder.GetInsertPoint());
  BasicBlock* body = BasicBlock::Create(builder.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, body);
  builder.SetInsertPoint(body);
  PHINode* word = builder.CreatePHI(builder.getInt32Ty(), 2);
  Value* offset = builder.CreateMul(word, builder.getInt32(sizeof(uint32_t)));
  auto* next = cast<Instruction>(builder.CreateAdd(word, threads_));
  builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt32(words)), body, after);
  word->addIncoming(thread_, before);
  word->addIncoming(next, body);
  builder.SetInsertPoint(next);
  return offset;
}

}  // namespace tandem::compiler::gpu
