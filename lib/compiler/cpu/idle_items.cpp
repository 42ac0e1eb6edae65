#include "compiler/cpu/idle_items.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/address.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr unsigned max_depth = 6;
constexpr unsigned max_guards = 8;  // keeps the search linear in the length of a region

// id + the terms, in the width of the value that it stands for.
struct Position {
  CallInst* id;
  SmallVector<Value*, 2> terms{};
};

class Guards {
 public:
  Guards(const Flow& flow, const cpu::Variant& variant)
      : flow_(flow),
        variant_(variant),
        shapes_(Shapes::of_group(flow)),
        builder_(flow.function().getContext()) {}

  void run() {
    SmallVector<BranchInst*> guards;
    for (BasicBlock* block : flow_.blocks()) {
      if (shapes_.divergence().splits(block) && !flow_.loops().getLoopFor(block) &&
          shapes_.divergence().runs_together(block) && guards.size() < max_guards)
        guards.push_back(cast<BranchInst>(block->getTerminator()));
    }
    for (BranchInst* branch : guards) {
      if (!are_idle(inverse_depth_first(branch->getParent()))) continue;
      builder_.SetInsertPoint(branch);
      for (const unsigned side : {0, 1})
        if (are_idle(depth_first(branch->getSuccessor(side)))) mark(branch->getCondition(), side == 1, 0);
    }
  }

 private:
  template <class Blocks>
  bool are_idle(Blocks blocks) const {
    return all_of(blocks, [&](const BasicBlock* block) {
      return all_of(*block, [&](const Instruction& each) {
        if (!each.mayHaveSideEffects() && !is_per_item(each)) return true;
        return isa<StoreInst>(each) && each.hasMetadata(home_metadata) && shapes_[&each].is_uniform() &&
               shapes_.divergence().runs_together(block);
      });
    });
  }

  // A work-item has something to do only if the condition is `wanted`.
  void mark(Value* condition, bool wanted, unsigned depth) {
    Value* left = nullptr;
    Value* right = nullptr;
    CmpPredicate predicate;
    if (depth > max_depth) return;
    if (wanted ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
               : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      mark(left, wanted, depth + 1);
      mark(right, wanted, depth + 1);
    } else if (match(condition, m_Not(m_Value(left)))) {
      mark(left, !wanted, depth + 1);
    } else if (match(condition, m_ICmp(predicate, m_Value(left), m_Value(right)))) {
      const CmpInst::Predicate holds =
          wanted ? CmpInst::Predicate(predicate) : CmpInst::getInversePredicate(predicate);
      mark_comparison(left, holds, right);
      mark_comparison(right, CmpInst::getSwappedPredicate(holds), left);
    }
  }

  std::optional<Position> position_of(Value* value, unsigned depth) const {
    if (!value->getType()->isIntegerTy(32) && !value->getType()->isIntegerTy(64)) return std::nullopt;
    Value* id = value;
    match(value, m_ZExtOrSExt(m_Value(id)));
    if (primitive_of(id) == Primitive::local_id ||
        (primitive_of(id) == Primitive::global_id && variant_.has_small_ids()))
      return Position{cast<CallInst>(id)};
    Value* moving = nullptr;
    Value* term = nullptr;
    if (depth > max_depth) return std::nullopt;
    if (match(value, m_Trunc(m_Value(moving)))) return position_of(moving, depth + 1);
    if (!match(value, m_AddLike(m_Value(moving), m_Value(term)))) return std::nullopt;
    if (shapes_[moving].is_uniform()) std::swap(moving, term);
    std::optional<Position> position =
        shapes_[term].is_uniform() ? position_of(moving, depth + 1) : std::nullopt;
    if (position) position->terms.push_back(term);
    return position;
  }

  void mark_comparison(Value* moving, CmpInst::Predicate predicate, Value* bound) {
    const bool is_upper_bound =
        predicate == CmpInst::ICMP_EQ || ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
    const std::optional<Position> position =
        is_upper_bound && shapes_[bound].is_uniform() ? position_of(moving, 0) : std::nullopt;
    if (!position) return;
    const unsigned dimension = primitive_argument(position->id);
    Type* wide = builder_.getInt64Ty();
    const auto within = [&](Value* value, int64_t low, int64_t high) {
      value = builder_.CreateBinaryIntrinsic(Intrinsic::smax, value, builder_.getInt64(low));
      return builder_.CreateBinaryIntrinsic(Intrinsic::smin, value, builder_.getInt64(high));
    };
    // What the item with the local id 0 compares. Hoisted code may have made poison of any part.
    Value* first = Constant::getNullValue(bound->getType());
    SmallVector<Value*, 2> terms = position->terms;
    if (primitive_of(position->id) == Primitive::global_id)
      terms.push_back(group_word(builder_, offsetof(cpu::WorkGroup, first_id), dimension));
    for (Value* term : terms)
      first = builder_.CreateAdd(first,
                                 builder_.CreateZExtOrTrunc(builder_.CreateFreeze(term), first->getType()));
    first = builder_.CreateSExt(first, wide);
    bound = builder_.CreateIntCast(builder_.CreateFreeze(bound), wide, CmpInst::isSigned(predicate));

    // A position that starts below 2^30 cannot wrap within 2^30 items.
    constexpr int64_t reach = int64_t{1} << 30;
    Value* is_plain = builder_.CreateAnd(
        builder_.CreateICmpEQ(within(first, -reach, reach - 1), first),
        builder_.CreateICmpULT(
            builder_.CreateZExt(group_word(builder_, offsetof(cpu::WorkGroup, size), dimension), wide),
            builder_.getInt64(reach)));
    if (!CmpInst::isSigned(predicate))
      bound = builder_.CreateBinaryIntrinsic(Intrinsic::umin, bound, builder_.getInt64(2 * reach));
    Value* count =
        builder_.CreateSub(within(bound, -2 * reach, 2 * reach),
                           builder_.CreateSub(first, builder_.getInt64(ICmpInst::isLT(predicate) ? 0 : 1)));
    count = builder_.CreateSelect(is_plain, within(count, 0, reach), builder_.getInt64(-1));
    call_primitive(builder_, Primitive::idle_from, builder_.getInt1Ty(),
                   {builder_.getInt32(dimension), builder_.CreateTrunc(count, word_type(builder_))});
  }

  const Flow& flow_;
  const cpu::Variant& variant_;
  const Shapes shapes_;
  IRBuilder<> builder_;
};

}  // namespace

void mark_idle_items(Function& region, const cpu::Variant& variant) {
  if (region.size() == 1) return;
  const Flow flow(region);
  Guards(flow, variant).run();
}

}  // namespace tandem::compiler
