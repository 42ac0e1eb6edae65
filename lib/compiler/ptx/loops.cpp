#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include <bit>

#include "compiler/analysis/evolution.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler::gpu {
namespace {

// In instructions, after unrolling.
constexpr size_t unrolled_size = 256;
constexpr size_t unrolled_size_if_whole = 768;
constexpr size_t unrolled_size_for_arrays = 2048;
constexpr size_t most_rounds = 16;
constexpr size_t longest_array_in_registers = 64;

// The parameters that the value is computed from. None if it also depends on memory or on the work-item.
SmallVector<const Argument*> parameters_deciding(const Value* value) {
  constexpr size_t longest_search = 64;
  SmallSetVector<const Value*, 16> sources;
  sources.insert(value);
  SmallVector<const Argument*> parameters;
  for (size_t next = 0; next < sources.size(); ++next) {
    if (const auto* parameter = dyn_cast<Argument>(sources[next])) parameters.push_back(parameter);
    const auto* step = dyn_cast<Instruction>(sources[next]);
    if (!step) continue;
    if (const auto* call = dyn_cast<CallInst>(step);
        call && call->getCalledFunction()->getName() == "_Z14get_local_sizej")
      continue;
    if (next > longest_search ||
        !isa<BinaryOperator, CmpInst, CastInst, SelectInst, PHINode, FreezeInst, MinMaxIntrinsic>(step))
      return {};
    sources.insert_range(step->operand_values());
  }
  return parameters;
}

bool may_unroll(const Loop& loop) {
  return loop.isInnermost() && hasUnrollTransformation(&loop) == TM_Unspecified &&
         all_of(loop.blocks(), [](const BasicBlock* block) {
           return none_of(*block, [](const Instruction& each) {
             const auto* call = dyn_cast<CallInst>(&each);
             return each.isVolatile() || callee_of(&each) || (call && call->isConvergent());
           });
         });
}

// Nothing in it keeps the loads of several rounds from being under way at once.
bool is_plain(const Loop& loop) {
  return may_unroll(loop) && loop.getExitingBlock() && loop.getExitingBlock() == loop.getLoopLatch();
}

size_t size_of(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return size;
}

unsigned rounds_at_once(const Loop& loop) {
  return std::min(std::bit_floor(unrolled_size / size_of(loop)), most_rounds);
}

bool loads_from(const Loop& loop, unsigned space) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& each) {
      return isa<LoadInst>(each) && getLoadStoreAddressSpace(&each) == space;
    });
  });
}

// Those that index a private array by their counter, where nothing indexes it in another way. Once they are
// unrolled whole, the array stays in registers.
SmallPtrSet<const Loop*, 4> array_walks(Function& function, ScalarEvolution& scalars) {
  SmallVector<const SCEVAddRecExpr*> walks;
  SmallPtrSet<const SCEV*, 4> in_memory;
  for (Instruction& each : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(each) || getLoadStoreAddressSpace(&each) != private_space) continue;
    const SCEV* address = scalars.getSCEV(getLoadStorePointerOperand(&each));
    const auto* walk = dyn_cast<SCEVAddRecExpr>(address);
    if (walk && walk->getLoop()->contains(&each)) {
      walks.push_back(walk);
      address = walk->getStart();
    }
    if (!isa<SCEVConstant>(scalars.removePointerBase(address)))
      in_memory.insert(scalars.getPointerBase(address));
  }
  SmallPtrSet<const Loop*, 4> loops;
  for (const SCEVAddRecExpr* walk : walks)
    if (!in_memory.contains(scalars.getPointerBase(walk))) loops.insert(walk->getLoop());
  return loops;
}

bool stores_to_local_memory(const Loop& loop) {
  return loop.getNumBlocks() == 1 && any_of(*loop.getHeader(), [](const Instruction& each) {
           return isa<StoreInst>(each) && getLoadStoreAddressSpace(&each) == local_space;
         });
}

// Rounds cannot overlap if each waits for an atomic, or learns only on its way what to load.
bool loads_ahead(const Loop& loop, const DominatorTree& dominators) {
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    const bool always_runs = dominators.dominates(block, loop.getLoopLatch());
    return none_of(*block, [&](const Instruction& each) {
      return (each.isAtomic() && !each.use_empty()) ||
             (!always_runs && isa<LoadInst>(each) && getLoadStoreAddressSpace(&each) == global_space);
    });
  });
}

// With any other number the loop would end in mid-body, and no load could move across that test.
unsigned divisor_near(unsigned rounds, unsigned count) {
  for (unsigned distance = 0; distance <= rounds / 4; ++distance) {
    if (count % (rounds + distance) == 0) return rounds + distance;
    if (count % (rounds - distance) == 0) return rounds - distance;
  }
  return rounds;
}

// `count` is zero if only the launch knows it. A loop that waits for no memory is left to the assembler.
unsigned rounds_to_unroll(const Loop& loop, unsigned count) {
  constexpr unsigned most_uncounted_rounds = 4;  // up to one less are left over, and run one by one
  // With constant indices, a private array stays in registers.
  if (count && loads_from(loop, private_space) && count * size_of(loop) <= unrolled_size_for_arrays)
    return count;
  // Constants that are loaded under a branch overlap only in a loop that is unrolled whole.
  const bool picks_constants = loads_from(loop, constant_space) && loop.getNumBlocks() > 1;
  // Neighbouring rounds often load the same words of local memory.
  const bool shares_words = loads_from(loop, local_space);
  if (count && (picks_constants || shares_words) && count * size_of(loop) <= unrolled_size_if_whole)
    return count;
  const bool gains = loads_from(loop, global_space) || loads_from(loop, local_space) ||
                     (loads_from(loop, constant_space) && loop.getNumBlocks() == 1) ||
                     (count && stores_to_local_memory(loop));
  const unsigned rounds = std::min(rounds_at_once(loop), count ? count : most_uncounted_rounds);
  if (!gains || rounds <= 1) return 1;
  return count ? divisor_near(rounds, count) : rounds;
}

// It then puts forms of 16 and 8 rounds before ours. LLVM would forbid that, unless told what is to follow.
void let_assembler_go_on(Loop& loop) {
  LLVMContext& context = loop.getHeader()->getContext();
  MDNode* nothing = MDNode::get(context, MDString::get(context, LLVMLoopUnrollFollowupUnrolled));
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, nothing));
}

// do { ... } while ((index += stride) < limit)
struct StridedLoop {
  BasicBlock* preheader;
  BasicBlock* header;
  BranchInst* test;
  PHINode* index;
  Value* stride;
  Value* limit;
  ICmpInst::Predicate less;
};

std::optional<StridedLoop> as_strided(const Loop& loop) {
  auto* test = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  const auto* comparison = test ? dyn_cast<ICmpInst>(test->getCondition()) : nullptr;
  if (!comparison || !loop.getLoopPreheader()) return std::nullopt;
  ICmpInst::Predicate less = test->getSuccessor(0) == loop.getHeader() ? comparison->getPredicate()
                                                                       : comparison->getInversePredicate();
  Value* next = comparison->getOperand(0);
  Value* limit = comparison->getOperand(1);
  if (loop.isLoopInvariant(next)) {
    std::swap(next, limit);
    less = ICmpInst::getSwappedPredicate(less);
  }
  if (!ICmpInst::isLT(less) || !loop.isLoopInvariant(limit)) return std::nullopt;
  for (PHINode& index : loop.getHeader()->phis()) {
    Value* stride = nullptr;
    if (index.getIncomingValueForBlock(loop.getLoopLatch()) == next &&
        match(next, m_c_Add(m_Specific(&index), m_Value(stride))) && loop.isLoopInvariant(stride))
      return StridedLoop{loop.getLoopPreheader(), loop.getHeader(), test, &index, stride, limit, less};
  }
  return std::nullopt;
}

// The further rounds in which the index stays below the limit without wrapping. Ranges of more than 32 bits
// are counted in parts, since a long division is slow.
Value* sure_rounds(IRBuilder<>& builder, const StridedLoop& loop, Value* first) {
  Type* type = first->getType();
  Constant* one = ConstantInt::get(type, 1);
  const auto in_word = [&](Value* number) {
    if (type->getIntegerBitWidth() > 32)
      number = builder.CreateBinaryIntrinsic(Intrinsic::umin, number, ConstantInt::get(type, UINT32_MAX));
    return builder.CreateZExtOrTrunc(number, builder.getInt32Ty());
  };
  Value* room = builder.CreateSub(builder.CreateSub(loop.limit, first), one);
  room = builder.CreateSelect(builder.CreateICmp(loop.less, first, loop.limit), room,
                              Constant::getNullValue(type));
  Value* distance =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, in_word(room), builder.getInt32(UINT32_MAX - 1));
  return builder.CreateUDiv(
      distance, builder.CreateBinaryIntrinsic(Intrinsic::umax, in_word(loop.stride), builder.getInt32(1)));
}

void add_count(const StridedLoop& loop) {
  BasicBlock* latch = loop.test->getParent();
  BasicBlock* outer_latch = latch->splitBasicBlock(loop.test);
  BasicBlock* outer_header = BasicBlock::Create(latch->getContext(), "", latch->getParent(), loop.header);
  loop.preheader->getTerminator()->replaceSuccessorWith(loop.header, outer_header);
  loop.test->replaceSuccessorWith(loop.header, outer_header);
  loop.test->setMetadata(LLVMContext::MD_loop, nullptr);

  IRBuilder<> builder(outer_header);
  for (PHINode& inner : loop.header->phis()) {
    Value* outer = builder.Insert(inner.clone());
    inner.replaceIncomingBlockWith(outer_latch, latch);
    inner.replaceIncomingBlockWith(loop.preheader, outer_header);
    inner.setIncomingValueForBlock(outer_header, outer);
  }
  Value* rounds = sure_rounds(builder, loop, loop.index->getIncomingValueForBlock(outer_header));
  builder.CreateBr(loop.header);

  builder.SetInsertPoint(&loop.header->front());
  PHINode* left = builder.CreatePHI(builder.getInt32Ty(), 2);
  latch->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(latch);
  left->addIncoming(rounds, outer_header);
  left->addIncoming(builder.CreateSub(left, builder.getInt32(1)), latch);
  builder.CreateCondBr(builder.CreateIsNull(left), outer_latch, loop.header);
}

}  // namespace

void assume_deciding_values(Compilation& compilation) {
  if (compilation.offered.known_words.empty()) return;
  Function& kernel = *compilation.kernel;
  SmallPtrSet<const Argument*, 4> deciding;
  for (const Instruction& each : instructions(kernel))
    if (each.isIntDivRem()) deciding.insert_range(parameters_deciding(each.getOperand(1)));
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (const BasicBlock& block : kernel) {
    const Loop* loop = loops.getLoopFor(&block);
    const auto* test = dyn_cast<BranchInst>(block.getTerminator());
    if (loop && test && loop->isLoopExiting(&block))
      deciding.insert_range(parameters_deciding(test->getCondition()));
  }

  const std::vector<size_t> offsets = cpu::argument_offsets(compilation.info.arguments);
  for (const Argument& parameter : kernel.args()) {
    const size_t index = parameter.getArgNo();
    if (!deciding.contains(&parameter) || compilation.info.arguments[index].kind != ArgumentKind::value)
      continue;
    for (const cpu::KnownWord& word : compilation.offered.known_words)
      if (word.offset == offsets[index]) compilation.code.assumes.known_words.push_back(word);
  }
}

void count_strided_loops(Function& function) {
  if (!has_loops(function)) return;
  run_llvm_passes(function, "loop-simplify");
  SmallVector<StridedLoop> found;
  {
    Evolution evolution(function);
    for (const Loop* loop : evolution.loops.getLoopsInPreorder()) {
      if (!is_plain(*loop) || rounds_at_once(*loop) < 2 || !loads_from(*loop, global_space) ||
          !loads_ahead(*loop, evolution.dominators) ||
          evolution.scalars.hasLoopInvariantBackedgeTakenCount(loop))
        continue;
      if (const auto strided = as_strided(*loop)) found.push_back(*strided);
    }
  }
  for (const StridedLoop& loop : found) add_count(loop);
}

void choose_unrolling(Function& function) {
  if (!has_loops(function)) return;
  run_llvm_passes(function, "loop-simplify");
  Evolution evolution(function);
  const auto walks = array_walks(function, evolution.scalars);
  for (Loop* loop : evolution.loops.getLoopsInPreorder()) {
    const unsigned most = evolution.scalars.getSmallConstantMaxTripCount(loop);
    if (most > 1 && most <= longest_array_in_registers && most * size_of(*loop) <= unrolled_size_for_arrays &&
        may_unroll(*loop) && walks.contains(loop)) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", most);
      continue;
    }
    if (!is_plain(*loop) || !evolution.scalars.hasLoopInvariantBackedgeTakenCount(loop)) continue;
    const unsigned count = evolution.scalars.getSmallConstantTripCount(loop);
    const unsigned rounds = rounds_to_unroll(*loop, count);
    if (rounds <= 1) continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", rounds);
    if (count == 0) let_assembler_go_on(*loop);
  }
}

}  // namespace tandem::compiler::gpu
