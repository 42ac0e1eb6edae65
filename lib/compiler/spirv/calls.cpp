#include "compiler/spirv/calls.hpp"

#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"

namespace tandem::spirv {
namespace {

// Its place among 8, 16, 32 and 64 bits.
unsigned size_rank(llvm::Type* type) {
  require(llvm::is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()),
          "an operand is not a number of OpenCL C");
  return llvm::Log2_32(type->getScalarSizeInBits() / 8);
}

// The part of the Itanium C++ ABI that builtins need.
class Mangler {
 public:
  std::string parameter(const Argument& argument) {
    if (!argument.type_name.empty()) {
      const std::string name = std::to_string(argument.type_name.size()) + argument.type_name;
      if (argument.value->getType()->isPointerTy()) return pointer(argument, remembered(name));
      return remembered(name);
    }
    if (argument.pointee) return pointer(argument, number(argument.pointee, argument.is_signed));
    return number(argument.value->getType(), argument.is_signed);
  }

 private:
  std::string number(llvm::Type* type, bool is_signed) {
    constexpr const char* floating[] = {"", "Dh", "f", "d"};
    const unsigned rank = size_rank(type);
    std::string code =
        type->isFPOrFPVectorTy() ? floating[rank] : std::string(1, (is_signed ? "csil" : "htjm")[rank]);
    return type->isVectorTy() ? remembered("Dv" + std::to_string(width_of(type)) + "_" + code) : code;
  }

  // No builtin takes two pointers of one type, so they only use up numbers.
  std::string pointer(const Argument& argument, const std::string& pointee) {
    const unsigned space = argument.value->getType()->getPointerAddressSpace();
    seen_.resize(seen_.size() + (space ? 2 : 1));
    return (space ? "PU3AS" + std::to_string(space) : "P") + pointee;
  }

  std::string remembered(const std::string& spelling) {
    const size_t index = llvm::find(seen_, spelling) - seen_.begin();
    if (index < seen_.size()) return index == 0 ? "S_" : "S" + std::to_string(index - 1) + "_";
    seen_.push_back(spelling);
    return spelling;
  }

  std::vector<std::string> seen_;
};

}  // namespace

Argument pointing_to(llvm::Value* pointer, llvm::Type* pointee, bool is_signed) {
  Argument argument(pointer, is_signed);
  argument.pointee = pointee;
  return argument;
}

Argument named(llvm::Value* value, std::string type_name) {
  Argument argument(value);
  argument.type_name = std::move(type_name);
  return argument;
}

llvm::Function* new_function(Reader& reader, llvm::FunctionType* type, const std::string& name) {
  llvm::Function* function =
      llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, reader.module);
  function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();
  return function;
}

llvm::CallInst* call_builtin(Reader& reader, const std::string& name, llvm::Type* result,
                             llvm::ArrayRef<Argument> arguments) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name + (arguments.empty() ? "v" : "");
  Mangler mangler;
  llvm::SmallVector<llvm::Type*> types;
  llvm::SmallVector<llvm::Value*> values;
  for (const Argument& argument : arguments) {
    symbol += mangler.parameter(argument);
    types.push_back(argument.value->getType());
    values.push_back(argument.value);
  }
  return call_symbol(reader, symbol, llvm::FunctionType::get(result, types, false), values);
}

llvm::CallInst* call_symbol(Reader& reader, const std::string& symbol, llvm::FunctionType* type,
                            llvm::ArrayRef<llvm::Value*> arguments) {
  auto* callee = reader.module.getFunction(symbol);
  if (!callee) callee = new_function(reader, type, symbol);
  require(callee->getFunctionType() == type, "the result type does not suit the operands");
  llvm::CallInst* call = reader.builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

llvm::CallInst* call_symbol(Reader& reader, const std::string& symbol, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (llvm::Value* argument : arguments) types.push_back(argument->getType());
  return call_symbol(reader, symbol, llvm::FunctionType::get(result, types, false), arguments);
}

llvm::Value* generic_pointer(const Operation& operation, size_t index) {
  llvm::Value* pointer = operation.pointer(index);
  llvm::PointerType* generic = operation.builder.getPtrTy(compiler::generic_space);
  if (llvm::isa<llvm::ConstantPointerNull>(pointer)) return llvm::ConstantPointerNull::get(generic);
  return operation.builder.CreateAddrSpaceCast(pointer, generic);
}

std::string number_name(llvm::Type* type, bool is_signed) {
  constexpr const char* integers[] = {"char", "short", "int", "long"};
  constexpr const char* floating[] = {"", "half", "float", "double"};
  const unsigned rank = size_rank(type);
  const std::string name =
      type->isFPOrFPVectorTy() ? floating[rank] : (is_signed ? "" : "u") + std::string(integers[rank]);
  return type->isVectorTy() ? name + std::to_string(width_of(type)) : name;
}

}  // namespace tandem::spirv
