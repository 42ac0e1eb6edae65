// Types, laid out as OpenCL C lays them out.
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

constexpr uint64_t max_type_bytes = uint64_t{1} << 31;
constexpr uint32_t max_type_depth = 255;
constexpr uint64_t max_type_parts = 1 << 20;

unsigned address_space(uint32_t storage_class) {
  switch (storage_class) {
    case spv::StorageClassFunction:
    case spv::StorageClassCodeSectionINTEL:
    case spv::StorageClassInput: return compiler::private_space;
    case spv::StorageClassCrossWorkgroup:
    case spv::StorageClassDeviceOnlyINTEL:
    case spv::StorageClassHostOnlyINTEL: return compiler::global_space;
    case spv::StorageClassUniformConstant: return compiler::constant_space;
    case spv::StorageClassWorkgroup: return compiler::local_space;
    case spv::StorageClassGeneric: return compiler::generic_space;
    default: refuse("the storage class " + std::to_string(storage_class) + " is not supported");
  }
}

Type simple(const Reader& reader, llvm::Type* in_register) {
  llvm::Type* in_memory =
      in_register->isIntOrIntVectorTy(1) ? in_register->getWithNewBitWidth(8) : in_register;
  const uint64_t size = reader.module.getDataLayout().getTypeAllocSize(in_memory);
  return {.in_register = in_register,
          .in_memory = in_memory,
          .size = size,
          .alignment = llvm::Align(size),
          .holds_handle = in_register->isTargetExtTy()};
}

Type integer(Reader& reader, uint32_t bits) {
  // SYCL compilers keep the odd widths that LLVM's optimiser makes.
  require(bits >= 2 && bits <= 64, "integers must have 2 to 64 bits");
  return simple(reader, reader.builder.getIntNTy(bits));
}

Type floating(Reader& reader, const Instruction& declaration) {
  const uint32_t bits = declaration.word(0);
  require(llvm::is_contained({16U, 32U, 64U}, bits) && declaration.operands.size() == 1,
          "the floating-point types are half, float and double");
  Builder& builder = reader.builder;
  return simple(reader, bits == 16   ? builder.getHalfTy()
                        : bits == 32 ? builder.getFloatTy()
                                     : builder.getDoubleTy());
}

Type vector(Reader& reader, const Type& element, uint32_t count) {
  require(element.is(spv::OpTypeBool) || element.is(spv::OpTypeInt) || element.is(spv::OpTypeFloat),
          "the components of a vector must be numbers or Booleans");
  require(llvm::is_contained({2U, 3U, 4U, 8U, 16U}, count), "vectors must have 2, 3, 4, 8 or 16 components");
  Type type = simple(reader, llvm::FixedVectorType::get(element.in_register, count));
  type.element = &element;
  type.count = count;
  return type;
}

void include(Type& whole, const Type& part) {
  whole.holds_handle |= part.holds_handle;
  whole.depth = std::max(whole.depth, part.depth + 1);
  whole.parts += part.parts;
  require(whole.size <= max_type_bytes, "the type is larger than 2 GiB");
  require(whole.depth <= max_type_depth, "types are nested more than 255 deep");
  require(whole.parts <= max_type_parts, "the type has more than a million members, counting nested ones");
}

// The back ends know images and samplers only as values of their own.
Type completed(Type type, llvm::Type* in_memory) {
  type.in_memory = in_memory;
  if (!type.holds_handle) type.in_register = in_memory;
  return type;
}

Type array(const Type& element, uint64_t count) {
  require(count <= max_type_bytes, "the type is larger than 2 GiB");
  Type type{
      .size = element.size * count, .alignment = element.alignment, .element = &element, .count = count};
  include(type, element);
  return completed(type, llvm::ArrayType::get(element.memory_type(), count));
}

// The padding is spelled out, since a target's data layout may align vectors less than OpenCL C does.
Type structure(Reader& reader, const Instruction& declaration) {
  Type type{.count = declaration.operands.size(),
            .is_packed = reader.annotations.about(declaration.result).is_packed};
  std::vector<llvm::Type*> fields;
  const auto pad_to = [&](llvm::Align alignment) {
    const uint64_t padding = llvm::offsetToAlignment(type.size, alignment);
    if (padding) fields.push_back(llvm::ArrayType::get(reader.builder.getInt8Ty(), padding));
    type.size += padding;
    type.alignment = std::max(type.alignment, alignment);
  };
  for (const Id id : declaration.operands) {
    const Type& member = reader.type(id);
    if (!type.is_packed) pad_to(member.alignment);
    type.members.push_back({&member, static_cast<unsigned>(fields.size())});
    fields.push_back(member.memory_type());
    type.size += member.size;
    include(type, member);
  }
  pad_to(type.alignment);
  return completed(type, llvm::StructType::get(reader.context, fields, /*isPacked=*/true));
}

// The very type that Clang gives the image, so that a function can be linked with one from source.
Type image(Reader& reader, const Instruction& declaration) {
  const uint32_t dimension = declaration.word(1);
  const bool is_depth = declaration.word(2) == 1;
  const bool is_arrayed = declaration.word(3) != 0;
  const uint32_t access =
      declaration.operands.size() > 7 ? declaration.word(7) : spv::AccessQualifierReadOnly;
  const bool is_known =
      dimension == spv::Dim2D || (dimension == spv::Dim1D && !is_depth) ||
      ((dimension == spv::Dim3D || dimension == spv::DimBuffer) && !is_depth && !is_arrayed);
  require(is_known && declaration.word(4) == 0 && access <= spv::AccessQualifierReadWrite,
          "OpenCL has no such image type");
  return simple(reader, llvm::TargetExtType::get(reader.context, "spirv.Image", {reader.builder.getVoidTy()},
                                                 {dimension, is_depth, is_arrayed, 0, 0, 0, access}));
}

Type sampled_image(const Type& image) {
  require(image.is(spv::OpTypeImage), "only images can be sampled");
  return {.in_register = image.in_register};
}

std::optional<Type> translate(Reader& reader, const Instruction& declaration) {
  Builder& builder = reader.builder;
  const auto first = [&]() -> const Type& { return reader.type(declaration.word(0)); };
  switch (declaration.code) {
    case spv::OpTypeVoid:
    case spv::OpTypeOpaque:
    case spv::OpTypeFunction: return Type{};
    case spv::OpTypeBool: return simple(reader, builder.getInt1Ty());
    case spv::OpTypeInt: return integer(reader, declaration.word(0));
    case spv::OpTypeFloat: return floating(reader, declaration);
    case spv::OpTypeVector: return vector(reader, first(), declaration.word(1));
    case spv::OpTypeArray: return array(first(), reader.constant(declaration.word(1)));
    case spv::OpTypeStruct: return structure(reader, declaration);
    case spv::OpTypePointer: return simple(reader, builder.getPtrTy(address_space(declaration.word(0))));
    case spv::OpTypeImage: return image(reader, declaration);
    case spv::OpTypeSampler: return simple(reader, llvm::TargetExtType::get(reader.context, "spirv.Sampler"));
    case spv::OpTypeSampledImage: return sampled_image(first());
    case spv::OpTypeEvent: return simple(reader, builder.getPtrTy());  // which can be part of an aggregate
    case spv::OpTypePipe:
      require(declaration.word(0) < spv::AccessQualifierReadWrite, "a pipe is either read or written");
      return simple(reader, builder.getPtrTy(compiler::global_space));
    case spv::OpTypePipeStorage: refuse("pipes can only come from the host");
    case spv::OpTypeReserveId:
    case spv::OpTypeQueue:
    case spv::OpTypeDeviceEvent: return simple(reader, reader.size_type);
    default: return {};
  }
}

}  // namespace

bool declare_type(Reader& reader, const Instruction& instruction) {
  const bool is_forward = instruction.code == spv::OpTypeForwardPointer;
  std::optional<Type> type = is_forward
                                 ? simple(reader, reader.builder.getPtrTy(address_space(instruction.word(1))))
                                 : translate(reader, instruction);
  if (!type) return false;
  type->declaration = instruction;
  const auto [place, is_new] =
      reader.types.emplace(is_forward ? instruction.word(0) : instruction.result, *type);
  if (is_new) return true;
  require(place->second.is(spv::OpTypeForwardPointer) && type->is(spv::OpTypePointer) &&
              place->second.in_register == type->in_register,
          "the id is defined twice");
  place->second.declaration = instruction;
  return true;
}

std::string image_name(const llvm::Type* image) {
  const llvm::ArrayRef<unsigned> facts = llvm::cast<llvm::TargetExtType>(image)->int_params();
  if (facts[0] == spv::DimBuffer) return "image1d_buffer";
  return "image" + std::to_string(facts[0] + 1) + "d" + (facts[2] ? "_array" : "") +
         (facts[1] ? "_depth" : "");
}

}  // namespace tandem::spirv
