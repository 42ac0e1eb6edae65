#include "compiler/cpu/work_bound.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "binary/bound_abi.hpp"
#include "compiler/analysis/evolution.hpp"
#include "compiler/ir/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::WorkGroup;

// A loop that is only known to end within the range of its counter is as good as endless.
constexpr uint64_t max_constant_iterations = uint64_t{1} << 24;
constexpr unsigned max_depth = 16;

// Empty for a call to the host, or a copy of unknown length.
std::optional<uint64_t> steps_of(const Instruction& instruction) {
  if (const auto* transfer = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto* length = dyn_cast<ConstantInt>(transfer->getLength());
    return length ? std::optional(length->getLimitedValue(UINT32_MAX)) : std::nullopt;
  }
  const bool leaves = isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) &&
                      primitive_of(&instruction) == Primitive::none;
  return leaves ? std::nullopt : std::optional<uint64_t>(1);
}

// Each function gives null where the value is not known before the launch runs.
class BoundWriter {
 public:
  BoundWriter(Function& kernel, const KernelInfo& info, Function& bound)
      : evolution_(kernel),
        offsets_(cpu::argument_offsets(info.arguments)),
        bound_(bound),
        builder_(BasicBlock::Create(kernel.getContext(), "", &bound)) {}

  bool run(Function& kernel) {
    for (const Instruction& instruction : instructions(kernel)) {
      const std::optional<uint64_t> steps = steps_of(instruction);
      const Loop* loop = evolution_.loops.getLoopFor(instruction.getParent());
      // A loop that polls may be waiting for another group, even if its patience has an end.
      const bool polls =
          loop && (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
      if (!steps || polls) return false;
      own_steps_[loop] += *steps;
    }
    Value* total = steps_in(nullptr, evolution_.loops.getTopLevelLoops());
    if (total) builder_.CreateRet(total);
    return total != nullptr;
  }

 private:
  Value* sum(Value* a, Value* b) { return builder_.CreateBinaryIntrinsic(Intrinsic::uadd_sat, a, b); }

  Value* product(Value* a, Value* b) {
    Value* exact = builder_.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, a, b);
    return builder_.CreateSelect(builder_.CreateExtractValue(exact, 1), builder_.getInt64(UINT64_MAX),
                                 builder_.CreateExtractValue(exact, 0));
  }

  // In one iteration, or for null in the whole kernel.
  Value* steps_in(const Loop* loop, ArrayRef<Loop*> inner_loops) {
    Value* steps = builder_.getInt64(own_steps_.lookup(loop));
    for (const Loop* inner : inner_loops) {
      Value* repeats = repeats_of(*inner);
      Value* each = repeats ? steps_in(inner, inner->getSubLoops()) : nullptr;
      if (!each) return nullptr;
      steps = sum(steps, product(sum(repeats, builder_.getInt64(1)), each));
    }
    return steps;
  }

  Value* repeats_of(const Loop& loop) {
    const SCEV* count = evolution_.scalars.getSymbolicMaxBackedgeTakenCount(&loop);
    if (Value* value = evaluate(count, 0); value && value->getType()->getScalarSizeInBits() <= 64)
      return builder_.CreateZExt(value, builder_.getInt64Ty());
    const auto* most = dyn_cast<SCEVConstant>(evolution_.scalars.getConstantMaxBackedgeTakenCount(&loop));
    if (!most || most->getAPInt().uge(max_constant_iterations)) return nullptr;
    return builder_.getInt64(most->getAPInt().getZExtValue());
  }

  Value* evaluate(const SCEV* expression, unsigned depth) {
    if (isa<SCEVCouldNotCompute, SCEVAddRecExpr, SCEVVScale>(expression) ||
        !expression->getType()->isIntegerTy() || depth > max_depth)
      return nullptr;
    if (const auto* constant = dyn_cast<SCEVConstant>(expression)) return constant->getValue();
    if (const auto* unknown = dyn_cast<SCEVUnknown>(expression)) return copy(unknown->getValue(), depth);
    if (const auto known = values_.find(expression); known != values_.end()) return known->second;
    Value* result = nullptr;
    for (const SCEV* operand : expression->operands()) {
      Value* next = evaluate(operand, depth + 1);
      if (!next) return values_[expression] = nullptr;
      result = result ? combine(*expression, result, next) : next;
    }
    return values_[expression] =
               builder_.CreateIntCast(result, expression->getType(), isa<SCEVSignExtendExpr>(expression));
  }

  Value* combine(const SCEV& expression, Value* a, Value* b) {
    const auto call = [&](Intrinsic::ID id, Value* x, Value* y) {
      return builder_.CreateBinaryIntrinsic(id, x, y);
    };
    switch (expression.getSCEVType()) {
      case scAddExpr: return builder_.CreateAdd(a, b);
      case scMulExpr: return builder_.CreateMul(a, b);
      case scUDivExpr:
        return builder_.CreateUDiv(a, call(Intrinsic::umax, b, ConstantInt::get(b->getType(), 1)));
      case scUMaxExpr: return call(Intrinsic::umax, a, b);
      case scSMaxExpr: return call(Intrinsic::smax, a, b);
      case scSMinExpr: return call(Intrinsic::smin, a, b);
      default: return call(Intrinsic::umin, a, b);
    }
  }

  // Integer arithmetic that the analysis does not look into, such as `n / 4` of a signed `n`.
  Value* copy(Value* value, unsigned depth) {
    if (!value->getType()->isIntegerTy() || depth > max_depth) return nullptr;
    if (isa<ConstantInt>(value)) return value;
    if (const auto known = values_.find(value); known != values_.end()) return known->second;
    if (const auto* argument = dyn_cast<Argument>(value)) {
      return builder_.CreateLoad(value->getType(),
                                 displaced(builder_, bound_.getArg(0), offsets_[argument->getArgNo()]));
    }
    if (primitive_of(value) == Primitive::group_word) {
      const size_t field = primitive_argument(value) * sizeof(size_t);
      if (field < offsetof(WorkGroup, enqueued_size) || field > offsetof(WorkGroup, dimensions))
        return nullptr;
      return load_group_field(builder_, bound_.getArg(1), value->getType(), field);
    }
    if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(value) ||
        !isSafeToSpeculativelyExecute(cast<Instruction>(value)))
      return nullptr;
    SmallVector<Value*, 3> operands;
    for (Value* operand : cast<Instruction>(value)->operands())
      if (!operands.emplace_back(copy(operand, depth + 1))) return values_[value] = nullptr;
    Instruction* result = builder_.Insert(cast<Instruction>(value)->clone());
    for (auto [use, operand] : zip_equal(result->operands(), operands)) use.set(operand);
    result->dropPoisonGeneratingAnnotations();
    result->setDebugLoc({});
    return values_[value] = result;
  }

  Evolution evolution_;
  const std::vector<size_t> offsets_;
  Function& bound_;
  IRBuilder<> builder_;
  DenseMap<const Loop*, uint64_t> own_steps_;
  DenseMap<const void*, Value*> values_;  // for expressions and instructions alike
};

}  // namespace

void define_work_bound(Function& kernel, const KernelInfo& info) {
  Type* pointer = PointerType::get(kernel.getContext(), 0);
  Function* bound =
      Function::Create(FunctionType::get(Type::getInt64Ty(kernel.getContext()), {pointer, pointer}, false),
                       Function::ExternalLinkage, cpu::bound_symbol, kernel.getParent());
  bound->setDoesNotThrow();
  // With other widths LLVM would set up a second subtarget, which adds a tenth to a small build.
  for (const char* width : {"prefer-vector-width", "min-legal-vector-width"})
    if (kernel.hasFnAttribute(width)) bound->addFnAttr(kernel.getFnAttribute(width));
  if (!BoundWriter(kernel, info, *bound).run(kernel)) bound->eraseFromParent();
}

}  // namespace tandem::compiler
