// An access that stays in an object below 2 GiB has an offset that fits 32 bits. So the offset may be
// computed modulo 2^32, where extensions and truncations change nothing and cannot hide a stride.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace tandem::compiler {
namespace {

constexpr int64_t max_displacement = int64_t{1} << 22;  // well inside the gap above cpu::compact_limit
constexpr unsigned max_depth = 24;

// variable + constant, modulo 2^32. The variable may be null.
struct Narrow {
  Value* variable = nullptr;
  uint32_t constant = 0;
};

class Narrower {
 public:
  explicit Narrower(Function& function) : builder_(function.getContext()), function_(function) {}

  void rewrite(Use& pointer) {
    if (!isa<GetElementPtrInst>(pointer) || !is_in_small_object(pointer, function_.getDataLayout())) return;
    const Address address = decompose(pointer, function_.getDataLayout());
    if (isa<GEPOperator>(address.root)) return;
    pointer.set(rebuild(address, cast<Instruction>(pointer.getUser())));
  }

 private:
  Value* rebuild(const Address& sum, Instruction* access) {
    Value* root = sum.root;
    uint64_t factors = 8;
    for (const auto& [term, factor] : sum.terms) factors |= factor;
    const int64_t scale = int64_t{1} << countr_zero(factors);

    // The terms nearest the root come first, since they tend to change least often.
    Narrow index{.constant = static_cast<uint32_t>(sum.constant >> Log2_64(scale))};
    for (const auto& [term, factor] : reverse(sum.terms)) {
      const Narrow part = narrow(term, 0);
      builder_.SetInsertPoint(access);
      index = plus(index, times(part, factor / scale));
    }
    builder_.SetInsertPoint(access);
    int64_t displacement = static_cast<int32_t>(index.constant) * scale;
    if (index.variable && std::abs(displacement) > max_displacement) {
      index.variable = whole(index);
      displacement = 0;
    }
    if (index.variable) root = indexed(builder_, root, index.variable, scale);
    return displaced(builder_, root, displacement + (sum.constant & (scale - 1)));
  }

  Narrow plus(Narrow a, Narrow b) {
    Value* either = a.variable ? a.variable : b.variable;
    return {a.variable && b.variable ? builder_.CreateAdd(a.variable, b.variable) : either,
            a.constant + b.constant};
  }

  Narrow times(Narrow a, uint32_t factor) {
    if (a.variable && factor != 1) a.variable = builder_.CreateMul(a.variable, builder_.getInt32(factor));
    return {a.variable, a.constant * factor};
  }

  Value* whole(Narrow a) {
    if (!a.variable) return builder_.getInt32(a.constant);
    return a.constant == 0 ? a.variable : builder_.CreateAdd(a.variable, builder_.getInt32(a.constant));
  }

  Narrow narrow(Value* value, unsigned depth) {
    if (const auto* constant = dyn_cast<ConstantInt>(value))
      return {nullptr, static_cast<uint32_t>(constant->getValue().sextOrTrunc(32).getZExtValue())};
    if (const auto found = known_.find(value); found != known_.end()) return found->second;
    const bool opens = depth < max_depth && value->getType()->getScalarSizeInBits() >= 32;
    std::optional<Narrow> result = opens ? narrow_arithmetic(value, depth) : std::nullopt;
    if (!result) {
      move_behind(value);
      result = {builder_.CreateSExtOrTrunc(value, builder_.getInt32Ty())};
    }
    return known_[value] = *result;
  }

  std::optional<Narrow> narrow_arithmetic(Value* value, unsigned depth) {
    Value* left = nullptr;
    Value* right = nullptr;
    const APInt* constant = nullptr;
    if (primitive_of(value) == Primitive::offset)
      return narrow(cast<CallInst>(value)->getArgOperand(0), depth + 1);
    const bool keeps_low_word =
        match(value, m_CombineOr(m_ZExtOrSExt(m_Value(left)), m_Trunc(m_Value(left)))) ||
        match(value, m_AShr(m_Shl(m_Value(left), m_SpecificInt(32)), m_SpecificInt(32))) ||
        (match(value, m_And(m_Value(left), m_APInt(constant))) && constant->countr_one() >= 32);
    if (keeps_low_word) {
      if (left->getType()->getScalarSizeInBits() < 32) return std::nullopt;
      return narrow(left, depth + 1);
    }
    const bool adds = match(value, m_AddLike(m_Value(left), m_Value(right)));
    const bool shifts = !adds && match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(32);
    if (!adds && !shifts && !match(value, m_Sub(m_Value(left), m_Value(right))) &&
        !match(value, m_Mul(m_Value(left), m_Value(right)))) {
      return std::nullopt;
    }
    const Narrow a = narrow(left, depth + 1);
    const Narrow b = shifts ? Narrow{nullptr, 1U << constant->getZExtValue()} : narrow(right, depth + 1);
    move_behind(value);
    if (adds) return plus(a, b);
    if (match(value, m_Sub(m_Value(), m_Value()))) return plus(a, times(b, -1));
    if (!b.variable) return times(a, b.constant);
    return Narrow{builder_.CreateMul(whole(a), whole(b))};
  }

  void move_behind(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    builder_.SetInsertPoint(instruction ? *instruction->getInsertionPointAfterDef()
                                        : function_.getEntryBlock().getFirstInsertionPt());
  }

  IRBuilder<> builder_;
  Function& function_;
  DenseMap<Value*, Narrow> known_;
};

}  // namespace

void narrow_addresses(Function& function) {
  SmallVector<Use*> pointers;
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      pointers.push_back(&instruction.getOperandUse(0));
    if (isa<StoreInst>(instruction)) pointers.push_back(&instruction.getOperandUse(1));
    if (!callee_of(&instruction)) continue;
    for (Use& argument : cast<CallInst>(instruction).args())
      if (argument->getType() == PointerType::get(function.getContext(), private_space))
        pointers.push_back(&argument);
  }
  Narrower narrower(function);
  for (Use* pointer : pointers) narrower.rewrite(*pointer);
}

}  // namespace tandem::compiler
