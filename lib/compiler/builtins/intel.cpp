#include "compiler/builtins/intel.hpp"

#include <llvm/IR/Module.h>

#include <stdexcept>

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;

Value* call(Builder& builder, const llvm::Twine& name, llvm::Type* result, Arguments arguments = {}) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (Value* argument : arguments) parameters.push_back(argument->getType());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name.str(), llvm::FunctionType::get(result, parameters, false)), arguments);
}

Value* own_lane(Builder& builder) { return call(builder, "__tandem_sub_group_lane", builder.getInt32Ty()); }
Value* lane_count(Builder& builder) { return call(builder, "__tandem_sub_group_size", builder.getInt32Ty()); }

// The two values are laid end to end, and the work-item's own place is in the first or in the second.
Body window(const Signature& signature, bool is_down) {
  const std::vector<Parameter>& parameters = signature.parameters;
  const Body shuffle = parameters[0] == parameters[1]
                           ? sub_group({"sub_group_shuffle", {parameters[0], parameters[2]}})
                           : Body{};
  if (!shuffle) return {};
  return [=](Builder& builder, Arguments arguments) {
    Value* size = lane_count(builder);
    Value* place = is_down ? builder.CreateAdd(own_lane(builder), arguments[2])
                           : builder.CreateSub(builder.CreateAdd(own_lane(builder), size), arguments[2]);
    Value* first = shuffle(builder, {arguments[0], place});
    return builder.CreateSelect(builder.CreateICmpULT(place, size), first,
                                shuffle(builder, {arguments[1], place}));
  };
}

// Where a work-item's share of a block lies. Its component i is i sub-groups further on, or in an image i
// rows down.
class Block {
 public:
  Block(Builder& builder, Arguments arguments, llvm::Type* element)
      : builder_(builder),
        arguments_(arguments),
        element_(element),
        bytes_(element->getScalarSizeInBits() / 8) {}

  Value* read(unsigned index) {
    if (is_in_buffer()) return builder_.CreateLoad(element_, address(index));
    return builder_.CreateTrunc(in_image("read", builder_.getInt64Ty(), index, nullptr), element_);
  }

  void write(unsigned index, Value* value) {
    if (is_in_buffer()) {
      builder_.CreateStore(value, address(index));
    } else {
      in_image("write", builder_.getVoidTy(), index, builder_.CreateZExt(value, builder_.getInt64Ty()));
    }
  }

 private:
  bool is_in_buffer() const { return arguments_[0]->getType()->isPointerTy(); }

  Value* address(unsigned index) {
    Value* row = builder_.CreateMul(lane_count(builder_), builder_.getInt32(index));
    return builder_.CreateGEP(element_, arguments_[0], builder_.CreateAdd(row, own_lane(builder_)));
  }

  Value* in_image(const char* verb, llvm::Type* result, unsigned index, Value* value) {
    constexpr const char* accesses[] = {"_ro", "_wo", "_rw"};
    const auto* image = llvm::dyn_cast<llvm::TargetExtType>(arguments_[0]->getType());
    if (!image || image->getName() != "spirv.Image")
      throw std::runtime_error("a block must lie in a buffer or a 2D image");
    Value* offset = builder_.CreateMul(own_lane(builder_), builder_.getInt32(bytes_));
    llvm::SmallVector<Value*> operands{
        arguments_[0], builder_.CreateAdd(builder_.CreateExtractElement(arguments_[1], uint64_t{0}), offset),
        builder_.CreateAdd(builder_.CreateExtractElement(arguments_[1], 1), builder_.getInt32(index))};
    if (value) operands.push_back(value);
    return call(builder_,
                std::string("__tandem_image_block_") + verb + accesses[image->int_params().back()] +
                    std::to_string(bytes_),
                result, operands);
  }

  Builder& builder_;
  Arguments arguments_;
  llvm::Type* element_;
  unsigned bytes_;
};

// `name` is what follows "block_read" or "block_write".
Body block_access(const std::vector<Parameter>& parameters, std::string_view name, bool writes) {
  const unsigned bits = take(name, "_uc") ? 8 : take(name, "_us") ? 16 : take(name, "_ul") ? 64 : 32;
  if (bits == 32) take(name, "_ui");
  const unsigned width = take_width(name);
  const size_t places = parameters[0].is_pointer ? 1 : 2;
  const auto holds = [&](size_t index, unsigned element_bits, unsigned count) {
    return parameters[index].is_integer() && parameters[index].scalar->bits == element_bits &&
           parameters[index].width == count;
  };
  if (!name.empty() || parameters.size() != places + writes || (places == 2 && !holds(1, 32, 2)) ||
      (writes && !holds(places, bits, width)))
    return {};
  return [=](Builder& builder, Arguments arguments) -> Value* {
    llvm::Type* element = builder.getIntNTy(bits);
    Block block(builder, arguments, element);
    if (writes) {
      for (unsigned i = 0; i < width; ++i)
        block.write(i, width == 1 ? arguments.back() : builder.CreateExtractElement(arguments.back(), i));
      return nullptr;
    }
    if (width == 1) return block.read(0);
    Value* result = llvm::PoisonValue::get(llvm::FixedVectorType::get(element, width));
    for (unsigned i = 0; i < width; ++i) result = builder.CreateInsertElement(result, block.read(i), i);
    return result;
  };
}

// To nearest, with ties to even. A NaN stays one.
Value* to_bfloat16(Builder& builder, Arguments arguments) {
  Value* bits = bits_of(builder, arguments[0]);
  Value* upper = builder.CreateLShr(bits, 16);
  Value* bias =
      builder.CreateAdd(builder.CreateAnd(upper, 1), llvm::ConstantInt::get(bits->getType(), 0x7fff));
  Value* is_nan = builder.CreateICmpUGT(builder.CreateAnd(bits, 0x7fffffff),
                                        llvm::ConstantInt::get(bits->getType(), 0x7f800000));
  Value* rounded = builder.CreateSelect(is_nan, builder.CreateOr(upper, 0x40),
                                        builder.CreateLShr(builder.CreateAdd(bits, bias), 16));
  return builder.CreateTrunc(rounded, bits->getType()->getWithNewBitWidth(16));
}

Value* from_bfloat16(Builder& builder, Arguments arguments) {
  llvm::Type* words = arguments[0]->getType()->getWithNewBitWidth(32);
  return builder.CreateBitCast(builder.CreateShl(builder.CreateZExt(arguments[0], words), 16),
                               words->getWithNewType(builder.getFloatTy()));
}

}  // namespace

Body intel_sub_group(const Signature& signature) {
  std::string_view name = signature.name;
  const std::vector<Parameter>& parameters = signature.parameters;
  if (!take(name, "intel_sub_group_") || parameters.empty()) return {};
  if (take(name, "block_read")) return block_access(parameters, name, false);
  if (take(name, "block_write")) return block_access(parameters, name, true);
  if (name != "shuffle_down" && name != "shuffle_up")
    return sub_group({"sub_group_" + std::string(name), parameters});
  return parameters.size() == 3 ? window(signature, name == "shuffle_down") : Body{};
}

Body bfloat16_conversion(const Signature& signature) {
  if (signature.parameters.size() != 1) return {};
  const Parameter& operand = signature.parameters[0];
  if (signature.name.starts_with("intel_convert_bfloat16") && operand.is_floating() &&
      operand.scalar->bits == 32)
    return to_bfloat16;
  if (signature.name.starts_with("intel_convert_as_bfloat16") && operand.is_integer() &&
      operand.scalar->bits == 16)
    return from_bfloat16;
  return {};
}

}  // namespace tandem::compiler::builtins
