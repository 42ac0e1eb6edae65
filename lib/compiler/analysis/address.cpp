#include "compiler/analysis/address.hpp"

#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr unsigned max_term_depth = 6;

bool is_argument_with(const char* attribute, const Value* object) {
  const auto* argument = dyn_cast<Argument>(object);
  return argument && argument->getAttributes().hasAttribute(attribute);
}

bool are_different_memories(unsigned a, unsigned b) {
  // One buffer may be passed both as global and as constant.
  const auto memory = [](unsigned space) { return space == constant_space ? global_space : space; };
  return a != generic_space && b != generic_space && memory(a) != memory(b);
}

// A factor can be taken only out of arithmetic that is as wide as an address, or does not wrap.
void add_terms(Address& address, Value* value, uint64_t factor, unsigned word_bits, unsigned depth) {
  Value* left = nullptr;
  Value* right = nullptr;
  uint64_t constant = 0;
  const bool opens = value->getType()->getScalarSizeInBits() == word_bits && depth < max_term_depth;
  const auto add = [&](Value* term, uint64_t times) {
    add_terms(address, term, factor * times, word_bits, depth + 1);
  };
  const auto count = [](int64_t& total, uint64_t amount) { total = static_cast<int64_t>(total + amount); };
  if (const auto* number = dyn_cast<ConstantInt>(value)) {
    count(address.constant, factor * number->getSExtValue());
  } else if (opens && match(value, m_AddLike(m_Value(left), m_Value(right)))) {
    add(left, 1);
    add(right, 1);
  } else if (opens && match(value, m_Mul(m_Value(left), m_ConstantInt(constant)))) {
    add(left, constant);
  } else if (opens && match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 32) {
    add(left, uint64_t{1} << constant);
  } else if (opens && match(value, m_SExtLike(m_NSWShl(m_Value(left), m_ConstantInt(constant)))) &&
             constant < 32) {
    count(address.terms[left], factor << constant);
  } else {
    count(address.terms[value], factor);
  }
}

class Advances {
 public:
  explicit Advances(const Loop& loop) : loop_(loop) {}

  std::optional<Advance> of(Value* value) {
    if (loop_.isLoopInvariant(value)) return Advance{};
    if (++visits_ > max_visits) return std::nullopt;
    auto* step = cast<Instruction>(value);
    if (auto* phi = dyn_cast<PHINode>(step)) {
      if (phi->getParent() != loop_.getHeader()) return std::nullopt;
      return gain(phi->getIncomingValueForBlock(loop_.getLoopLatch()), *phi);
    }
    if (step->isCast() || isa<FreezeInst>(step) || primitive_of(step) == Primitive::offset)
      return of(step->getOperand(0));
    if (isa<GetElementPtrInst>(step)) {
      const Address address = decompose(step, step->getDataLayout());
      std::optional<Advance> total = address.root == step ? std::nullopt : of(address.root);
      for (const auto& [term, factor] : address.terms) total = sum(total, of(term), factor);
      return total;
    }
    Value* left = nullptr;
    Value* right = nullptr;
    uint64_t constant = 0;
    if (match(step, m_AddLike(m_Value(left), m_Value(right)))) return sum(of(left), of(right), 1);
    if (match(step, m_Sub(m_Value(left), m_Value(right)))) return sum(of(left), of(right), -1);
    if (match(step, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 32)
      return sum(Advance{}, of(left), int64_t{1} << constant);
    if (!match(step, m_Mul(m_Value(left), m_Value(right)))) return std::nullopt;
    if (loop_.isLoopInvariant(left)) std::swap(left, right);
    if (const auto* factor = dyn_cast<ConstantInt>(right))
      return sum(Advance{}, of(left), factor->getValue().sextOrTrunc(64).getSExtValue());
    const std::optional<Advance> moving = loop_.isLoopInvariant(right) ? of(left) : std::nullopt;
    if (!moving) return std::nullopt;
    return Advance{0, moving->constant != 0 || moving->adds_run_time_distance};
  }

 private:
  static constexpr unsigned max_visits = 64;

  static std::optional<Advance> sum(std::optional<Advance> a, std::optional<Advance> b, uint64_t times) {
    if (!a || !b) return std::nullopt;
    return Advance{static_cast<int64_t>(a->constant + b->constant * times),
                   a->adds_run_time_distance || b->adds_run_time_distance};
  }

  // From the phi to its next value.
  std::optional<Advance> gain(Value* next, const PHINode& phi) {
    if (next == &phi) return Advance{};
    if (++visits_ > max_visits) return std::nullopt;
    Value* before = nullptr;
    Value* amount = nullptr;
    if (match(next, m_CombineOr(m_ZExtOrSExt(m_Value(before)), m_Trunc(m_Value(before)))))
      return gain(before, phi);
    if (!match(next, m_CombineOr(m_AddLike(m_Value(before), m_Value(amount)),
                                 m_PtrAdd(m_Value(before), m_Value(amount)))))
      return std::nullopt;
    if (loop_.isLoopInvariant(before)) std::swap(before, amount);
    if (!loop_.isLoopInvariant(amount)) return std::nullopt;
    const auto* constant = dyn_cast<ConstantInt>(amount);
    return sum(gain(before, phi),
               constant ? Advance{constant->getValue().sextOrTrunc(64).getSExtValue()} : Advance{0, true}, 1);
  }

  const Loop& loop_;
  unsigned visits_ = 0;
};

}  // namespace

Value* Address::index() const {
  const bool is_narrowed = terms.size() == 1 && primitive_of(terms.front().first) == Primitive::offset;
  return is_narrowed ? cast<CallInst>(terms.front().first)->getArgOperand(0) : nullptr;
}

bool Address::is_multiple_of(uint64_t bytes, const DataLayout& layout) const {
  return isPowerOf2_64(bytes) && constant % bytes == 0 && all_of(terms, [&](const auto& term) {
           const KnownBits known = computeKnownBits(index() ? index() : term.first, layout);
           return countr_zero<uint64_t>(term.second) + known.countMinTrailingZeros() >= Log2_64(bytes);
         });
}

Address decompose(Value* pointer, const DataLayout& layout) {
  const unsigned bits = layout.getIndexTypeSizeInBits(pointer->getType());
  Address address{.root = pointer, .base = pointer};
  while (auto* step = dyn_cast<GEPOperator>(address.root)) {
    SmallMapVector<Value*, APInt, 4> variables;
    APInt constant(bits, 0);
    if (address.index() || !step->collectOffset(layout, bits, variables, constant)) break;
    address.constant =
        static_cast<int64_t>(address.constant + static_cast<uint64_t>(constant.getSExtValue()));
    if (address.base == step && variables.empty()) {
      address.base = step->getPointerOperand();
      address.displacement = address.constant;
    }
    for (const auto& [index, factor] : variables) add_terms(address, index, factor.getSExtValue(), bits, 0);
    address.root = step->getPointerOperand();
  }
  return address;
}

std::optional<Advance> advance_in(const Loop& loop, Value* value) { return Advances(loop).of(value); }

bool has_vectors_of_its_own(const Loop& loop) {
  constexpr size_t max_accesses = 16;
  if (loop.getNumBlocks() > 1) return false;
  SmallVector<std::tuple<Address, int64_t, bool>> walks;
  for (Instruction& each : *loop.getHeader()) {
    if (auto* phi = dyn_cast<PHINode>(&each); phi && !advance_in(loop, phi)) {
      RecurrenceDescriptor sum;
      if (!RecurrenceDescriptor::isReductionPHI(phi, const_cast<Loop*>(&loop), sum) || sum.hasExactFPMath())
        return false;
    }
    if (!each.mayReadOrWriteMemory()) continue;
    Value* pointer = getLoadStorePointerOperand(&each);
    const std::optional<Advance> step =
        pointer && !each.isVolatile() && !each.isAtomic() ? advance_in(loop, pointer) : std::nullopt;
    if (!step || step->adds_run_time_distance || getLoadStoreType(&each)->isVectorTy()) return false;
    if (step->constant == 0 && isa<LoadInst>(each)) continue;
    const DataLayout& layout = each.getDataLayout();
    if (std::cmp_not_equal(std::abs(step->constant),
                           layout.getTypeStoreSize(getLoadStoreType(&each)).getFixedValue()))
      return false;
    walks.emplace_back(decompose(pointer, layout), step->constant, isa<StoreInst>(each));
  }
  if (walks.empty() || walks.size() > max_accesses) return false;
  for (const auto& [written, step, stores] : walks) {
    for (const auto& [read, unused, also_stores] : walks)
      if (stores && read.base == written.base && (read.displacement - written.displacement) * step < 0)
        return false;
  }
  return true;
}

bool is_in_small_object(const Value* pointer, const DataLayout& layout) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space == local_space || space == private_space || layout.getPointerSizeInBits() == 32) return true;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, [](const Value* object) {
    const auto* argument = dyn_cast<Argument>(object);
    return isa<GlobalVariable, AllocaInst>(object) ||
           (argument && argument->getAttributes().hasAttribute(small_attribute));
  });
}

bool may_overlap(Instruction& a, Instruction& b) {
  const MDNode* home = a.getMetadata(home_metadata);
  if (const MDNode* other = b.getMetadata(home_metadata); home && other) return home == other;
  const DataLayout& layout = a.getDataLayout();
  const Address first = decompose(getLoadStorePointerOperand(&a), layout);
  const Address second = decompose(getLoadStorePointerOperand(&b), layout);
  if (first.base != second.base) return !are_distinct_objects(first.base, second.base);
  const auto bytes = [&](const Instruction& access) -> int64_t {
    return layout.getTypeStoreSize(getLoadStoreType(&access));
  };
  return first.displacement < second.displacement + bytes(b) &&
         second.displacement < first.displacement + bytes(a);
}

bool are_distinct_objects(const Value* a, const Value* b) {
  if (are_different_memories(a->getType()->getPointerAddressSpace(), b->getType()->getPointerAddressSpace()))
    return true;
  const Value* first = getUnderlyingObjectAggressive(a);
  const Value* second = getUnderlyingObjectAggressive(b);
  const auto is_object = [](const Value* v) {
    return is_argument_with(distinct_attribute, v) || isa<GlobalVariable>(v);
  };
  const auto stands_apart = [](const Value* v, const Value* other) {
    return is_argument_with(distinct_attribute, v) && is_argument_with(argument_attribute, other);
  };
  return first != second && ((is_object(first) && is_object(second)) || stands_apart(first, second) ||
                             stands_apart(second, first));
}

}  // namespace tandem::compiler
