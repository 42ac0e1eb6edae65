#include "compiler/rtl/lower/values.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/arithmetic.hpp"

namespace tandem::rtl {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

void require_single_precision(const llvm::Type* type) {
  type = type->getScalarType();
  if (type->isFloatingPointTy() && !type->isFloatTy()) {
    throw Unavailable(type->isDoubleTy() ? "arithmetic on double" : "arithmetic on half");
  }
}

constexpr llvm::StringLiteral user_suffix = ".user";  // of the program's own functions, in prepared form

std::optional<Op> lane_reduction_of(llvm::Intrinsic::ID intrinsic) {
  switch (intrinsic) {
    case llvm::Intrinsic::vector_reduce_add: return Op::add;
    case llvm::Intrinsic::vector_reduce_and: return Op::bit_and;
    case llvm::Intrinsic::vector_reduce_or: return Op::bit_or;
    case llvm::Intrinsic::vector_reduce_xor: return Op::bit_xor;
    default: return std::nullopt;
  }
}

}  // namespace

std::string source_name(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  size_t length = 0;
  if (name.consume_front("_Z") && !name.consumeInteger(10, length)) name = name.take_front(length);
  name.consume_back(user_suffix);
  return name.str();
}

bool is_from_library(const llvm::Function& callee) { return !callee.getName().ends_with(user_suffix); }

bool Values::execute_builtin(const llvm::CallInst& call) {
  const llvm::Function& callee = *call.getCalledFunction();
  const auto [entry, is_new] = builtins_.try_emplace(&callee);
  if (is_new && is_from_library(callee)) entry->second = exact_builtin(callee.getName());
  if (!entry->second) return false;
  set(call, lane_by_lane(call, call.arg_size(), entry->second));
  return true;
}

Lanes Values::of(const llvm::Value& value) {
  if (const auto known = values_.find(&value); known != values_.end()) return known->second;
  Lanes lanes = of_constant(cast<llvm::Constant>(value));
  set(value, lanes);
  return lanes;
}

llvm::SmallVector<Values::Leaf> Values::leaves_of(llvm::Type* type, uint64_t offset) const {
  llvm::SmallVector<Leaf> leaves;
  const auto repeat = [&](llvm::Type* element, uint64_t count) {
    for (uint64_t i = 0; i < count; ++i) {
      leaves.append(leaves_of(element, offset + i * layout_.getTypeAllocSize(element)));
    }
  };
  if (auto* vector = dyn_cast<llvm::FixedVectorType>(type)) {
    repeat(vector->getElementType(), vector->getNumElements());
  } else if (type->isArrayTy()) {
    repeat(type->getArrayElementType(), type->getArrayNumElements());
  } else if (auto* record = dyn_cast<llvm::StructType>(type)) {
    for (const auto& [i, field] : llvm::enumerate(record->elements())) {
      leaves.append(leaves_of(field, offset + layout_.getStructLayout(record)->getElementOffset(i)));
    }
  } else {
    leaves.push_back({offset, static_cast<unsigned>(layout_.getTypeSizeInBits(type))});
  }
  return leaves;
}

Lanes Values::of_constant(const llvm::Constant& constant) {
  if (isa<llvm::ConstantExpr>(constant)) {
    const llvm::Constant* folded = llvm::ConstantFoldConstant(&constant, layout_);
    return isa<llvm::ConstantExpr>(folded) ? compute(*cast<llvm::Operator>(folded)) : of(*folded);
  }
  if (const auto* variable = dyn_cast<llvm::GlobalVariable>(&constant)) return {add_variable(*variable)};
  if (constant.getType()->isVectorTy() || constant.getType()->isAggregateType()) {
    Lanes lanes;
    for (unsigned i = 0; const llvm::Constant* element = constant.getAggregateElement(i); ++i) {
      lanes.append(of(*element));
    }
    return lanes;
  }
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant))
    return {graph_.constant(integer->getValue())};
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant)) {
    return {graph_.constant(real->getValue().bitcastToAPInt())};
  }
  if (!isa<llvm::UndefValue>(constant) && !constant.isNullValue()) throw Unavailable("a function's address");
  return {graph_.constant(layout_.getTypeSizeInBits(constant.getType()), 0)};
}

Lanes Values::evaluate(const Instruction& instruction) {
  if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction)) return call_intrinsic(*intrinsic);
  if (isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::ShuffleVectorInst, llvm::ExtractValueInst,
          llvm::InsertValueInst>(instruction)) {
    return rearrange(instruction);
  }
  return compute(cast<llvm::Operator>(instruction));
}

Bits Values::arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands) {
  return lower_arithmetic(opcode, width, operands);
}

Bits Values::displace(Bits address, Bits index, uint64_t scale) {
  return address + sign_extend(index, address->width) * like(address, scale);
}

Lanes Values::call_intrinsic(const llvm::IntrinsicInst& call) {
  if (call.isAssumeLikeIntrinsic() && call.getType()->isVoidTy()) return {};
  if (const auto* checked = dyn_cast<llvm::WithOverflowInst>(&call)) {
    Lanes results;
    Lanes overflows;
    for (const auto& [a, b] : llvm::zip(of(*checked->getLHS()), of(*checked->getRHS()))) {
      const Bits exact = exact_result(checked->getBinaryOp(), checked->isSigned(), a, b);
      results.push_back(low(exact, a->width));
      overflows.push_back(
          ~equal(exact, (checked->isSigned() ? sign_extend : zero_extend)(results.back(), exact->width)));
    }
    results.append(overflows);
    return results;
  }
  if (const std::optional<Op> op = lane_reduction_of(call.getIntrinsicID())) {
    const Lanes lanes = of(*call.getArgOperand(0));
    Bits total = lanes.front();
    for (Bits lane : llvm::drop_begin(lanes)) total = make(*op, total, lane);
    return {total};
  }

  Lanes result(1);
  if (call.arg_size() != 0 && call.getType()->isSingleValueType() && call.doesNotAccessMemory()) {
    result = lane_by_lane(call, call.arg_size(), [&](unsigned width, llvm::ArrayRef<Bits> in) {
      return lower_intrinsic(call.getIntrinsicID(), width, in);
    });
  }
  if (!result.front()) throw Unavailable(call.getCalledFunction()->getName().str());
  return result;
}

Lanes Values::compute(const llvm::Operator& operation) {
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&operation)) return {element_address(*element)};
  const unsigned opcode = operation.getOpcode();
  if (opcode == Instruction::BitCast) return reinterpret(of(*operation.getOperand(0)), operation.getType());
  Lanes lanes =
      lane_by_lane(operation, operation.getNumOperands(), [&](unsigned width, llvm::ArrayRef<Bits> in) {
        if (const auto* comparison = dyn_cast<llvm::CmpInst>(&operation))
          return compare(*comparison, in[0], in[1]);
        if (opcode == Instruction::Sub && isa<llvm::PtrToIntOperator>(operation.getOperand(0))) {
          if (const std::optional<Bits> distance = this->distance(in[0], in[1])) return *distance;
        }
        return arithmetic(opcode, width, in);
      });
  if (!lanes.front()) throw Unavailable(std::string("the operation ") + Instruction::getOpcodeName(opcode));
  return lanes;
}

// A scalar operand goes to every lane.
Lanes Values::lane_by_lane(const llvm::User& operation, unsigned operand_count,
                           llvm::function_ref<Bits(unsigned, llvm::ArrayRef<Bits>)> lower) {
  require_single_precision(operation.getType());
  llvm::SmallVector<Lanes, 3> operands;
  for (unsigned i = 0; i < operand_count; ++i) {
    require_single_precision(operation.getOperand(i)->getType());
    operands.push_back(of(*operation.getOperand(i)));
  }
  Lanes result;
  for (const auto& [lane, leaf] : llvm::enumerate(leaves_of(operation.getType()))) {
    llvm::SmallVector<Bits, 3> in;
    for (const Lanes& operand : operands) in.push_back(operand[operand.size() == 1 ? 0 : lane]);
    result.push_back(lower(leaf.width, in));
  }
  return result;
}

Bits Values::compare(const llvm::CmpInst& comparison, Bits a, Bits b) {
  if (comparison.getOperand(0)->getType()->isPointerTy()) {
    if (const std::optional<Bits> distance = this->distance(a, b)) {
      return lower_comparison(cast<llvm::ICmpInst>(comparison).getSignedPredicate(), *distance, like(a, 0));
    }
  }
  return lower_comparison(comparison.getPredicate(), a, b);
}

Bits Values::element_address(const llvm::GEPOperator& element) {
  if (element.getType()->isVectorTy()) throw Unavailable("a vector of pointers");
  Bits address = of(*element.getPointerOperand()).front();
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    const Bits index = of(*step.getOperand()).front();
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      address = displace(address, like(address, 1),
                         layout_.getStructLayout(record)->getElementOffset(index->value().getZExtValue()));
    } else {
      address = displace(address, index, step.getSequentialElementStride(layout_));
    }
  }
  return address;
}

Lanes Values::reinterpret(const Lanes& lanes, llvm::Type* type) const {
  const Bits whole = concat(lanes);
  Lanes result;
  for (const Leaf& leaf : leaves_of(type))
    result.push_back(slice(whole, result.size() * leaf.width, leaf.width));
  return result;
}

Lanes Values::rearrange(const Instruction& instruction) {
  Lanes lanes = of(*instruction.getOperand(0));
  const Lanes last = of(*instruction.getOperand(instruction.getNumOperands() - 1));
  if (isa<llvm::ExtractElementInst>(instruction)) return {pick(lanes, last.front())};
  if (isa<llvm::InsertElementInst>(instruction)) {
    const Bits value = of(*instruction.getOperand(1)).front();
    for (auto [i, lane] : llvm::enumerate(lanes))
      lane = select(equal(last[0], like(last[0], i)), value, lane);
    return lanes;
  }
  if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    lanes.append(last);
    return llvm::map_to_vector<2>(shuffle->getShuffleMask(),
                                  [&](int source) { return source < 0 ? like(lanes[0], 0) : lanes[source]; });
  }

  const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction);
  llvm::Type* type = instruction.getOperand(0)->getType();
  size_t first = 0;
  for (unsigned index :
       extract ? extract->getIndices() : cast<llvm::InsertValueInst>(instruction).getIndices()) {
    for (unsigned i = 0; i < index; ++i)
      first += leaves_of(llvm::ExtractValueInst::getIndexedType(type, i)).size();
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  if (extract) return Lanes(llvm::ArrayRef(lanes).slice(first, leaves_of(type).size()));
  llvm::copy(last, lanes.begin() + first);
  return lanes;
}

}  // namespace tandem::rtl
