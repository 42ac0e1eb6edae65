// The instructions that compute, by family. Each function emits an instruction of its family and returns its
// value, which the caller checks against the result type. For any other instruction it returns null.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace tandem::spirv {

llvm::Value* constant(Operation& operation);
llvm::Value* variable(Operation& operation);
llvm::Value* arithmetic(Operation& operation);
llvm::Value* relation(Operation& operation);
llvm::Value* conversion(Operation& operation);
llvm::Value* composite(Operation& operation);
llvm::Value* address(Operation& operation);
llvm::Value* memory_access(Operation& operation);
llvm::Value* synchronization(Operation& operation);
llvm::Value* collective(Operation& operation);
llvm::Value* image_access(Operation& operation);
llvm::Value* pipe_access(Operation& operation);
llvm::Value* device_enqueue(Operation& operation);
llvm::Value* intel_instruction(Operation& operation);
llvm::Value* extended_instruction(Operation& operation);

// By whichever family has the instruction. Outside functions, only those that constants may use are asked.
Definition evaluate(Reader& reader, const Instruction& instruction);
Definition evaluate_global(Reader& reader, const Instruction& instruction);

// False for an instruction that declares no type.
bool declare_type(Reader& reader, const Instruction& instruction);
// As OpenCL C names it, without "_t": "image2d_array".
std::string image_name(const llvm::Type* image);

// "_rte" and the like, for an FPRoundingMode.
const char* rounding_suffix(uint32_t mode);

void store(Reader& reader, llvm::Value* value, const Type& type, llvm::Value* pointer, llvm::Align alignment,
           bool is_volatile = false);

}  // namespace tandem::spirv
