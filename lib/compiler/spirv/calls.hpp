// Calls to the builtins of OpenCL C, by the mangled names that the kernel library knows.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace tandem::spirv {

// SPIR-V's integers have no sign and LLVM's pointers no type, but overloads are told apart by both.
struct Argument {
  Argument(llvm::Value* value, bool is_signed = false) : value(value), is_signed(is_signed) {}

  llvm::Value* value;
  bool is_signed;
  llvm::Type* pointee = nullptr;
  std::string type_name;  // of an enumeration or an opaque type
};

inline Argument as_signed(llvm::Value* value) { return {value, true}; }
Argument pointing_to(llvm::Value* pointer, llvm::Type* pointee, bool is_signed = false);
Argument named(llvm::Value* value, std::string type_name);

// With the convention and the attributes that Clang gives every function.
llvm::Function* new_function(Reader& reader, llvm::FunctionType* type, const std::string& name = "");

llvm::CallInst* call_builtin(Reader& reader, const std::string& name, llvm::Type* result,
                             llvm::ArrayRef<Argument> arguments = {});

// For the few whose names are not mangled.
llvm::CallInst* call_symbol(Reader& reader, const std::string& symbol, llvm::FunctionType* type,
                            llvm::ArrayRef<llvm::Value*> arguments);

llvm::CallInst* call_symbol(Reader& reader, const std::string& symbol, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments);

// Of any storage class.
llvm::Value* generic_pointer(const Operation& operation, size_t index);

// As the names of builtins spell a number or a vector: "uchar4".
std::string number_name(llvm::Type* type, bool is_signed);

}  // namespace tandem::spirv
