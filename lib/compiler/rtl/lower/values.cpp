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

}  // namespace

Values::Values(Dataflow& flow, Predicates& predicates, const llvm::DataLayout& layout)
    : flow_(flow), layout_(layout), memory_(flow, predicates, layout.getPointerSizeInBits()) {}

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
  Graph& graph = flow_.graph();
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
    return {graph.constant(integer->getValue())};
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant)) {
    return {graph.constant(real->getValue().bitcastToAPInt())};
  }
  if (!isa<llvm::UndefValue>(constant) && !constant.isNullValue()) throw Unavailable("a function's address");
  return {graph.constant(layout_.getTypeSizeInBits(constant.getType()), 0)};
}

Bits Values::add_variable(const llvm::GlobalVariable& variable) {
  constexpr unsigned local_address_space = 3;
  if (variable.getAddressSpace() == local_address_space) throw Unavailable("local memory");
  if (!variable.isConstant() || !variable.hasInitializer()) throw Unavailable("a program-scope variable");
  const auto initial = [this, &variable](int64_t offset, unsigned bytes) {
    llvm::Constant* value = llvm::ConstantFoldLoadFromConst(
        const_cast<llvm::Constant*>(variable.getInitializer()),
        llvm::IntegerType::get(variable.getContext(), 8 * bytes), llvm::APInt(64, offset, true), layout_);
    if (!value) throw Unavailable("this read of a table that holds pointers");
    return of(*value).front();
  };
  return memory_.add_array(variable.getName().str(), layout_.getTypeAllocSize(variable.getValueType()),
                           initial);
}

void Values::bind_kernel_argument(const llvm::Argument& argument) {
  const unsigned number = argument.getArgNo();
  const ArgumentInfo& info = flow_.kernel.arguments[number];
  const auto read = [this, number](int64_t offset, unsigned bytes) {
    return flow_.read({Input::Kind::value, 8 * bytes, {number, {}, offset}});
  };
  if (info.kind == ArgumentKind::global_pointer || info.kind == ArgumentKind::constant_pointer) {
    set(argument, {memory_.add_buffer(number)});
  } else if (info.kind != ArgumentKind::value) {
    const char* kind = info.kind == ArgumentKind::local_pointer ? "local memory" : "an image or sampler";
    throw Unavailable(kind + (" (argument '" + info.name + "')"));
  } else if (argument.hasByValAttr()) {
    set(argument, {memory_.add_array(info.name, info.size, read)});
  } else {
    Lanes lanes;
    for (const Leaf& leaf : leaves_of(argument.getType())) {
      lanes.push_back(low(read(leaf.offset, leaf.bytes()), leaf.width));
    }
    set(argument, lanes);
  }
}

void Values::bind_argument(const llvm::Argument& argument, Lanes lanes, Predicate when) {
  if (argument.hasByValAttr()) {
    const uint64_t bytes = layout_.getTypeAllocSize(argument.getParamByValType());
    const Bits own = memory_.add_array("a struct argument", bytes);
    copy(when, own, lanes.front(), bytes, argument.getParamAlign().valueOrOne().value());
    lanes = {own};
  }
  set(argument, std::move(lanes));
}

void Values::execute(const Instruction& instruction, Predicate when) {
  Lanes result;
  if (const auto* array = dyn_cast<llvm::AllocaInst>(&instruction)) {
    result = {memory_.add_array("a private array", *array->getAllocationSize(layout_))};
  } else if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    const Bits pointer = of(*load->getPointerOperand()).front();
    for (const Leaf& leaf : leaves_of(load->getType())) {
      result.push_back(low(memory_.load(when, pointer + leaf.offset, leaf.bytes()), leaf.width));
    }
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    const Bits pointer = of(*store->getPointerOperand()).front();
    const llvm::Value& value = *store->getValueOperand();
    for (const auto& [leaf, lane] : llvm::zip_equal(leaves_of(value.getType()), of(value))) {
      memory_.store(when, pointer + leaf.offset, zero_extend(lane, 8 * leaf.bytes()));
    }
  } else if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    result = {atomic(*update, when)};
  } else if (isa<llvm::AtomicCmpXchgInst>(instruction)) {
    throw Unavailable("compare-and-exchange");
  } else if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    result = call_intrinsic(*intrinsic, when);
  } else if (const auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
    result = call_primitive(*call);
  } else if (isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::ShuffleVectorInst,
                 llvm::ExtractValueInst, llvm::InsertValueInst>(instruction)) {
    result = rearrange(instruction);
  } else if (!isa<llvm::FenceInst>(instruction)) {
    result = compute(cast<llvm::Operator>(instruction));
  }
  set(instruction, std::move(result));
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
          if (const std::optional<Bits> distance = memory_.distance(in[0], in[1])) return *distance;
        }
        return lower_arithmetic(opcode, width, in);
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
    if (const std::optional<Bits> distance = memory_.distance(a, b)) {
      return lower_comparison(cast<llvm::ICmpInst>(comparison).getSignedPredicate(), *distance, like(a, 0));
    }
  }
  return lower_comparison(comparison.getPredicate(), a, b);
}

Bits Values::element_address(const llvm::GEPOperator& element) {
  if (element.getType()->isVectorTy()) throw Unavailable("a vector of pointers");
  Bits address = of(*element.getPointerOperand()).front();
  for (auto step = llvm::gep_type_begin(element); step != llvm::gep_type_end(element); ++step) {
    const Bits index = sign_extend(of(*step.getOperand()).front(), address->width);
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      address = address + layout_.getStructLayout(record)->getElementOffset(index->value().getZExtValue());
    } else {
      address = address + index * like(index, step.getSequentialElementStride(layout_));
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
