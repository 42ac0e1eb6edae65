#include "compiler/analysis/cancellation.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr size_t max_terms = 8;
constexpr size_t max_factors = 4;

using Factors = SmallVector<const Value*, max_factors>;  // sorted
// How much a value changes: a sum of products, each with its number. Empty for none.
using Change = std::map<Factors, uint64_t>;

struct Product {
  uint64_t number = 1;
  Factors factors{};
};

class Follower {
 public:
  Follower(int64_t size, const Numbers& constants) : size_(size), constants_(constants) {}

  void seed(ArrayRef<const Value*> ids, int64_t change) {
    for (const Value* id : ids) seeds_[id] = change;
  }

  bool run(Function& function) {
    const ReversePostOrderTraversal order(&function);
    for (const BasicBlock* block : order) {
      for (const Instruction& each : *block) {
        std::optional<Change> change = change_in(each);
        if (!change || change->size() > max_terms) return false;
        if (!change->empty()) change = wrapped(std::move(*change), each);
        if (!change->empty()) changes_[&each] = std::move(*change);
      }
    }
    // What has come round a loop may be a product of an earlier round's values.
    const auto is_lasting = [](const auto& term) { return all_of(term.first, IsaPred<Argument>); };
    return all_of(order, [&](const BasicBlock* block) {
      return all_of(block->phis(), [&](const PHINode& phi) {
        return all_of(of(&phi), is_lasting) &&
               all_of(phi.incoming_values(), [&](const Value* each) { return of(each) == of(&phi); });
      });
    });
  }

 private:
  Change of(const Value* value) const { return changes_.lookup(value); }

  static Change wrapped(Change change, const Instruction& value) {
    const uint64_t bits = value.getDataLayout().getTypeSizeInBits(value.getType());
    for (uint64_t& number : make_second_range(change)) number = SignExtend64(number, bits);
    std::erase_if(change, [](const auto& term) { return term.second == 0; });
    return change;
  }

  static Change sum(Change total, const Change& more, const Product& times = {}) {
    for (const auto& [own, number] : more) {
      Factors factors = own;
      factors.append(times.factors);
      sort(factors);
      total[factors] += number * times.number;
    }
    return total;
  }

  Product product_of(const Value* value, unsigned depth = 0) const {
    const Value* known = value;
    while (isa<TruncInst, ZExtInst, SExtInst>(known) && known->getType()->getScalarSizeInBits() >= 32)
      known = cast<Instruction>(known)->getOperand(0);
    if (constants_.contains(known)) return {static_cast<uint64_t>(constants_.at(known))};
    if (const auto* constant = dyn_cast<ConstantInt>(value)) return {constant->getZExtValue()};
    const Value* first = nullptr;
    const Value* second = nullptr;
    if (depth == 2 || !match(value, m_Mul(m_Value(first), m_Value(second)))) return {1, {value}};
    Product product = product_of(first, depth + 1);
    const Product other = product_of(second, depth + 1);
    product.number *= other.number;
    product.factors.append(other.factors);
    return product;
  }

  // An id, or a group's id times no more than the size. It fits any type of 32 bits or more.
  bool stays_small(const Value* value) const {
    if (seeds_.contains(value)) return true;
    const auto* step = cast<Instruction>(value);
    if (step->getType()->getScalarSizeInBits() < 32) return false;
    if (isa<CastInst>(step)) return stays_small(step->getOperand(0));
    const Change change = of(step);
    const auto is_group = [&](const Value* each) { return of(each) == Change{{{}, 1}} && stays_small(each); };
    return is_contained({Instruction::Mul, Instruction::Shl}, step->getOpcode()) && change.size() == 1 &&
           change.contains({}) && change.at({}) <= size_ && any_of(step->operand_values(), is_group);
  }

  std::optional<Change> change_in(const Instruction& step) const {
    if (seeds_.contains(&step)) return Change{{{}, static_cast<uint64_t>(seeds_.at(&step))}};
    const auto changes = [&](const Value* operand) { return changes_.contains(operand); };
    const auto* changing = find_if(step.operands(), changes);
    if (changing == step.op_end()) return Change{};
    if (!step.getType()->isIntOrPtrTy() || step.getType()->getScalarSizeInBits() > 64) return std::nullopt;
    if (isa<PHINode, TruncInst>(step)) return of(*changing);
    if (isa<ZExtInst, SExtInst>(step))
      return stays_small(*changing) ? std::optional(of(*changing)) : std::nullopt;

    const Value* first = nullptr;
    const Value* second = nullptr;
    uint64_t bits = 0;
    if (match(&step, m_Add(m_Value(first), m_Value(second))) ||
        (match(&step, m_PtrAdd(m_Value(first), m_Value(second))) &&
         second->getType() == step.getDataLayout().getIndexType(step.getType())))
      return sum(of(first), of(second));
    if (match(&step, m_Sub(m_Value(first), m_Value(second)))) return sum(of(first), of(second), {UINT64_MAX});
    if (match(&step, m_Shl(m_Value(first), m_ConstantInt(bits))) && bits < 64)
      return sum({}, of(first), {uint64_t{1} << bits});
    const Value* other = step.getOperand(changing == step.op_begin() && step.getNumOperands() > 1);
    if (step.getOpcode() == Instruction::Mul && !changes(other))
      return sum({}, of(*changing), product_of(other));
    return std::nullopt;
  }

  const uint64_t size_;
  const Numbers& constants_;
  Numbers seeds_;
  DenseMap<const Value*, Change> changes_;  // of the values that have one
};

}  // namespace

bool cancel_out(Function& function, ArrayRef<const Value*> groups, ArrayRef<const Value*> locals,
                int64_t size, const Numbers& constants) {
  Follower follower(size, constants);
  follower.seed(groups, 1);
  follower.seed(locals, -size);
  return follower.run(function);
}

}  // namespace tandem::compiler
