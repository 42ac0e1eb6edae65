// Reading, writing and asking about images.
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

// SPIR-V counts these from zero, in the order of the host's constants.
constexpr uint32_t first_channel_order = 0x10B0;
constexpr uint32_t first_channel_type = 0x10D0;

// The first operand of an instruction.
class Image {
 public:
  explicit Image(const Operation& operation) : operation_(operation), value_(operation.value(0)) {
    const auto* type = llvm::dyn_cast<llvm::TargetExtType>(value_->getType());
    require(type && type->getName() == "spirv.Image", "the first operand is not an image");
    facts_ = type->int_params();
    constexpr const char* accesses[] = {"_ro", "_wo", "_rw"};
    type_name_ = "ocl_" + image_name(type) + accesses[facts_.back()];
  }

  unsigned dimensions() const { return facts_[0] == spv::DimBuffer ? 1 : facts_[0] + 1; }
  bool is_depth() const { return facts_[1]; }
  bool is_arrayed() const { return facts_[2]; }

  Value* call(const std::string& builtin, llvm::Type* result, std::vector<Argument> arguments = {}) const {
    arguments.insert(arguments.begin(), named(value_, type_name_));
    return call_builtin(operation_.reader, builtin, result, arguments);
  }

  Value* query(const std::string& name) const {
    return call("get_image_" + name, operation_.builder.getInt32Ty());
  }

  Value* counted_from(uint32_t first, const std::string& name) const {
    return operation_.builder.CreateSub(query(name), operation_.builder.getInt32(first));
  }

 private:
  const Operation& operation_;
  Value* value_;
  llvm::ArrayRef<unsigned> facts_;
  std::string type_name_;
};

// Cut, or padded with zeros.
Value* with_width(Builder& builder, Value* value, unsigned width) {
  llvm::Type* type = value->getType();
  if (width_of(type) == width) return value;
  if (width == 1) return builder.CreateExtractElement(value, uint64_t{0});
  Value* result = llvm::Constant::getNullValue(llvm::FixedVectorType::get(type->getScalarType(), width));
  for (unsigned index = 0; index < std::min(width, width_of(type)); ++index) {
    result = builder.CreateInsertElement(
        result, type->isVectorTy() ? builder.CreateExtractElement(value, index) : value, index);
  }
  return result;
}

// To another size of number. An operand that is no number is refused.
Value* with_element(Builder& builder, Value* value, llvm::Type* floating, llvm::Type* integer) {
  llvm::Type* type = value->getType();
  if (type->isFPOrFPVectorTy()) return builder.CreateFPCast(value, type->getWithNewType(floating));
  require(type->isIntOrIntVectorTy(), "an operand is not a number");
  return builder.CreateSExtOrTrunc(value, type->getWithNewType(integer));
}

Value* as_passed(const Operation& operation, size_t index, unsigned width) {
  Builder& builder = operation.builder;
  return with_width(builder,
                    with_element(builder, operation.value(index), builder.getFloatTy(), builder.getInt32Ty()),
                    width);
}

Argument coordinates(const Operation& operation, const Image& image) {
  const unsigned needed = image.dimensions() + image.is_arrayed();
  return as_signed(as_passed(operation, 1, needed == 3 ? 4 : needed));
}

uint32_t image_operands(const Operation& operation, size_t index) {
  const uint32_t mask = index < operation.count() ? operation.word(index) : 0;
  const uint32_t allowed = spv::ImageOperandsLodMask | spv::ImageOperandsGradMask |
                           spv::ImageOperandsSignExtendMask | spv::ImageOperandsZeroExtendMask |
                           spv::ImageOperandsNontemporalMask;
  require((mask & ~allowed) == 0, "the image operands are not supported");
  return mask;
}

// Producers write a level of zero for every plain access.
bool names_level(const Operation& operation, size_t mask) {
  if (!(image_operands(operation, mask) & spv::ImageOperandsLodMask)) return false;
  const auto* known = llvm::dyn_cast<llvm::Constant>(operation.value(mask + 1));
  return !known || !known->isZeroValue();
}

// Before version 1.4 only the image knows. A kernel is specialised for its formats, and the test then folds.
Value* holds_signed(const Operation& operation, const Image& image, uint32_t operands) {
  Builder& builder = operation.builder;
  if (operands & spv::ImageOperandsSignExtendMask) return builder.getTrue();
  if (operands & spv::ImageOperandsZeroExtendMask) return builder.getFalse();
  Value* rank =
      image.counted_from(first_channel_type + spv::ImageChannelDataTypeSignedInt8, "channel_data_type");
  return builder.CreateICmpULT(rank, builder.getInt32(3));
}

Value* read(const Operation& operation, bool is_sampled) {
  Builder& builder = operation.builder;
  const Image image(operation);
  const uint32_t operands = image_operands(operation, 2);
  std::vector<Argument> arguments{coordinates(operation, image)};
  if (is_sampled) {
    require(operation.operand(0).sampler != nullptr, "the first operand does not come from OpSampledImage");
    arguments.insert(arguments.begin(), named(operation.operand(0).sampler, "ocl_sampler"));
  }
  if (operands & spv::ImageOperandsGradMask) {
    for (const size_t index : {3, 4})
      arguments.emplace_back(as_passed(operation, index, image.dimensions() == 3 ? 4 : image.dimensions()));
  } else if (names_level(operation, 2)) {
    arguments.emplace_back(as_passed(operation, 3, 1));
  }
  llvm::Type* result = operation.result_type();
  require(result->isFPOrFPVectorTy() || result->isIntOrIntVectorTy(), "the result is not a number");
  Value* texel = nullptr;
  if (result->isFPOrFPVectorTy()) {
    llvm::Type* single = builder.getFloatTy();
    texel = image.call("read_imagef", image.is_depth() ? single : llvm::FixedVectorType::get(single, 4),
                       arguments);
  } else {
    llvm::Type* words = llvm::FixedVectorType::get(builder.getInt32Ty(), 4);
    Value* is_signed = holds_signed(operation, image, operands);
    Value* as_signed = image.call("read_imagei", words, arguments);
    texel = builder.CreateSelect(is_signed, as_signed, image.call("read_imageui", words, arguments));
  }
  return with_width(builder, with_element(builder, texel, result->getScalarType(), result->getScalarType()),
                    width_of(result));
}

Value* write(const Operation& operation) {
  Builder& builder = operation.builder;
  const Image image(operation);
  const uint32_t operands = image_operands(operation, 3);
  std::vector<Argument> place{coordinates(operation, image)};
  if (names_level(operation, 3)) place.push_back(as_signed(operation.resized(4, builder.getInt32Ty(), true)));
  const auto with = [&](const Argument& texel) {
    std::vector<Argument> arguments = place;
    arguments.push_back(texel);
    return arguments;
  };
  Value* texel = as_passed(operation, 2, image.is_depth() ? 1 : 4);
  if (texel->getType()->isFPOrFPVectorTy())
    return image.call("write_imagef", builder.getVoidTy(), with(texel));

  llvm::BasicBlock* const branches[] = {operation.reader.new_block(), operation.reader.new_block()};
  llvm::BasicBlock* done = operation.reader.new_block();
  builder.CreateCondBr(holds_signed(operation, image, operands), branches[1], branches[0]);
  for (const bool is_signed : {false, true}) {
    builder.SetInsertPoint(branches[is_signed]);
    image.call(is_signed ? "write_imagei" : "write_imageui", builder.getVoidTy(), with({texel, is_signed}));
    builder.CreateBr(done);
  }
  builder.SetInsertPoint(done);
  return operation.nothing();
}

Value* size(const Operation& operation) {
  Builder& builder = operation.builder;
  const Image image(operation);
  llvm::Type* type = operation.result_type();
  require(type->isIntOrIntVectorTy(), "the result is not an integer");
  constexpr const char* extents[] = {"width", "height", "depth"};
  Value* result = llvm::Constant::getNullValue(type);
  for (unsigned index = 0; index < std::min(width_of(type), image.dimensions() + image.is_arrayed());
       ++index) {
    Value* extent = index < image.dimensions()
                        ? image.query(extents[index])
                        : image.call("get_image_array_size", operation.reader.size_type);
    if (operation.code() == spv::OpImageQuerySizeLod && index < image.dimensions()) {
      Value* halved =
          builder.CreateLShr(extent, builder.CreateAnd(operation.resized(1, builder.getInt32Ty()), 31));
      extent = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, halved, builder.getInt32(1));
    }
    extent = builder.CreateZExtOrTrunc(extent, type->getScalarType());
    result = type->isVectorTy() ? builder.CreateInsertElement(result, extent, index) : extent;
  }
  return result;
}

}  // namespace

Value* image_access(Operation& operation) {
  switch (operation.code()) {
    case spv::OpSampledImage:
      require(operation.operand(1).type->is(spv::OpTypeSampler), "the second operand is not a sampler");
      operation.made.sampler = operation.value(1);
      return operation.value(0);
    case spv::OpImage: return operation.value(0);
    case spv::OpImageSampleExplicitLod: return read(operation, true);
    case spv::OpImageRead: return read(operation, false);
    case spv::OpImageWrite: return write(operation);
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod: return size(operation);
    case spv::OpImageQueryLevels: return Image(operation).query("num_mip_levels");
    case spv::OpImageQueryFormat:
      return Image(operation).counted_from(first_channel_type, "channel_data_type");
    case spv::OpImageQueryOrder: return Image(operation).counted_from(first_channel_order, "channel_order");
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
