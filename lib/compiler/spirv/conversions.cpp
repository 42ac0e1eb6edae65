// Conversions between numbers, and casts of pointers.
#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

enum class Kind { signed_integer, unsigned_integer, floating };

Value* convert(const Operation& operation, Kind from, Kind to, bool saturates = false) {
  Value* value = from == Kind::floating ? operation.floating(0) : operation.integer(0);
  llvm::Type* type = operation.result_type();
  require((to == Kind::floating ? type->isFPOrFPVectorTy() : type->isIntOrIntVectorTy()) &&
              width_of(type) == width_of(value->getType()),
          "the result type does not suit the operand");
  const bool from_signed = from == Kind::signed_integer;
  const bool to_signed = to == Kind::signed_integer;
  const Notes& notes = operation.notes();
  saturates |= notes.saturates && to != Kind::floating;
  if (!saturates && !notes.rounding) {
    return operation.builder.CreateCast(llvm::CastInst::getCastOpcode(value, from_signed, type, to_signed),
                                        value, type);
  }
  const std::string name = "convert_" + number_name(type, to_signed) + (saturates ? "_sat" : "") +
                           (notes.rounding ? rounding_suffix(*notes.rounding) : "");
  return call_builtin(operation.reader, name, type, {{value, from_signed}});
}

Value* to_integer(const Operation& operation) {
  require(operation.result().is(spv::OpTypeInt), "the result is not an integer");
  return operation.builder.CreatePtrToInt(operation.pointer(0), operation.result_type());
}

Value* as_pointer(const Operation& operation, Value* value) {
  llvm::Type* type = operation.result_type();
  require(type->isPointerTy(), "the result is not a pointer");
  return value->getType()->isPointerTy() ? operation.builder.CreateAddrSpaceCast(value, type)
                                         : operation.builder.CreateIntToPtr(value, type);
}

Value* cast_pointer(Operation& operation) {
  operation.made.is_unaligned = operation.operand(0).is_unaligned;
  return as_pointer(operation, operation.pointer(0));
}

Value* reinterpret(Operation& operation) {
  Builder& builder = operation.builder;
  Value* value = operation.value(0);
  llvm::Type* type = operation.result_type();
  if (value->getType() == type && !type->isPointerTy()) return value;
  if (value->getType()->isPointerTy() && type->isPointerTy()) return cast_pointer(operation);
  llvm::Type* address = operation.reader.size_type;
  if (value->getType()->isPointerTy()) value = builder.CreatePtrToInt(value, address);
  llvm::Type* bits = type->isPointerTy() ? address : type;
  require(llvm::CastInst::castIsValid(llvm::Instruction::BitCast, value, bits),
          "the operand and the result differ in size");
  value = builder.CreateBitCast(value, bits);
  return type->isPointerTy() ? as_pointer(operation, value) : value;
}

Value* generic_pointer(const Operation& operation) {
  return operation.value(0, operation.builder.getPtrTy(compiler::generic_space));
}

Value* checked_cast(const Operation& operation) {
  llvm::Type* type = operation.result_type();
  require(type->isPointerTy(), "the result is not a pointer");
  const unsigned space = type->getPointerAddressSpace();
  const char* symbol = space == compiler::global_space    ? "__to_global"
                       : space == compiler::local_space   ? "__to_local"
                       : space == compiler::private_space ? "__to_private"
                                                          : nullptr;
  require(symbol != nullptr, "a generic pointer cannot have this storage class");
  Value* pointer = generic_pointer(operation);
  return call_symbol(operation.reader, symbol, llvm::FunctionType::get(type, pointer->getType(), false),
                     pointer);
}

Value* memory_semantics(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* pointer = generic_pointer(operation);
  Value* flags =
      call_symbol(operation.reader, "_Z9get_fencePU3AS4v",
                  llvm::FunctionType::get(builder.getInt32Ty(), pointer->getType(), false), pointer);
  return builder.CreateShl(flags, spv::MemorySemanticsWorkgroupMemoryShift);
}

}  // namespace

const char* rounding_suffix(uint32_t mode) {
  constexpr const char* suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  require(mode < std::size(suffixes), "there is no such rounding mode");
  return suffixes[mode];
}

Value* conversion(Operation& operation) {
  using enum Kind;
  switch (operation.code()) {
    case spv::OpConvertFToU: return convert(operation, floating, unsigned_integer);
    case spv::OpConvertFToS: return convert(operation, floating, signed_integer);
    case spv::OpConvertSToF: return convert(operation, signed_integer, floating);
    case spv::OpConvertUToF: return convert(operation, unsigned_integer, floating);
    case spv::OpUConvert: return convert(operation, unsigned_integer, unsigned_integer);
    case spv::OpSConvert: return convert(operation, signed_integer, signed_integer);
    case spv::OpFConvert: return convert(operation, floating, floating);
    case spv::OpSatConvertSToU: return convert(operation, signed_integer, unsigned_integer, true);
    case spv::OpSatConvertUToS: return convert(operation, unsigned_integer, signed_integer, true);
    case spv::OpConvertPtrToU: return to_integer(operation);
    case spv::OpConvertUToPtr: return as_pointer(operation, operation.resized(0, operation.reader.size_type));
    case spv::OpPtrCastToGeneric:
    case spv::OpGenericCastToPtr:
    case spv::OpPtrCastToCrossWorkgroupINTEL:
    case spv::OpCrossWorkgroupCastToPtrINTEL: return cast_pointer(operation);
    case spv::OpGenericCastToPtrExplicit: return checked_cast(operation);
    case spv::OpGenericPtrMemSemantics: return memory_semantics(operation);
    case spv::OpBitcast: return reinterpret(operation);
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
