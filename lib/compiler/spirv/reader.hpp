// The state of a module that is being read: what each id stands for.
//
// Every accessor checks what it returns, and throws std::runtime_error. The validator may have been
// overruled, and LLVM trusts those who build its IR, so nothing else stands between a bad module and a crash.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spirv/annotations.hpp"
#include "compiler/spirv/refusal.hpp"

namespace tandem::spirv {

using Builder = llvm::IRBuilder<>;

struct Type {
  struct Member {
    const Type* type;
    unsigned field;  // in the LLVM type, which may have padding between the members
  };

  Instruction declaration;
  llvm::Type* in_register = nullptr;  // null if it has no values
  llvm::Type* in_memory = nullptr;    // null if it has no size
  uint64_t size = 0;
  llvm::Align alignment;
  const Type* element = nullptr;  // of a vector or an array
  uint64_t count = 0;             // of its elements or members
  std::vector<Member> members;
  bool is_packed = false;
  bool holds_handle = false;  // an image or a sampler
  uint32_t depth = 0;
  uint64_t parts = 1;  // in its description, written out in full

  bool is(spv::Op code) const { return declaration.code == code; }
  bool is_aggregate() const { return is(spv::OpTypeStruct) || is(spv::OpTypeArray); }
  llvm::Type* value_type() const;
  llvm::Type* memory_type() const;
  Member part(uint64_t index) const;
};

struct Definition {
  const Type* type = nullptr;
  llvm::Value* value = nullptr;
  llvm::Value* sampler = nullptr;  // of a sampled image, whose value is the image
  bool is_unaligned = false;       // it points into a packed struct
};

class Reader {
 public:
  explicit Reader(llvm::Module& module);

  llvm::Module& module;
  llvm::LLVMContext& context;
  Builder builder;
  llvm::IntegerType* size_type;
  llvm::FastMathFlags liberties;  // that the build options grant
  Annotations annotations;
  std::unordered_map<Id, Type> types;
  // The module's own functions and variables. They are named last, when the builtins have their names.
  std::map<Id, llvm::GlobalValue*> symbols;
  // What stands for the address of a function, which a constant may name before it is declared.
  std::map<Id, llvm::GlobalVariable*> function_addresses;

  const Type& type(Id id) const;
  const Type& pointee(const Type& pointer) const;
  const Definition& definition(Id id);
  uint64_t constant(Id id);
  // That of the type, unless a decoration asks for more.
  llvm::Align alignment(Id id, const Type& type);

  // For what stands outside functions. If it is no constant to LLVM, it is computed anew at the start of each
  // function that uses it.
  void define_global(const Instruction& instruction);
  void define_local(Id id, const Definition& definition);

  // Forgets the ids of the last function. The block receives variables and deferred values.
  void enter(llvm::BasicBlock* prologue);
  llvm::AllocaInst* allocate(llvm::Type* type, llvm::Align alignment);
  llvm::BasicBlock* new_block();

 private:
  const Definition& compute_deferred(const Instruction& instruction);

  std::unordered_map<Id, Definition> globals_;
  std::unordered_map<Id, Instruction> deferred_;
  std::unordered_map<Id, Definition> locals_;
  llvm::BasicBlock* prologue_ = nullptr;
  unsigned deferred_depth_ = 0;
  unsigned address_constants_ = 0;
};

// One instruction, with its operands numbered from after its result.
struct Operation {
  Reader& reader;
  Instruction instruction;
  Builder& builder = reader.builder;
  Definition made{};  // for what the result is beyond a value

  spv::Op code() const { return instruction.code; }
  size_t count() const { return instruction.operands.size(); }
  uint32_t word(size_t index) const { return instruction.word(index); }
  const Notes& notes() const { return reader.annotations.about(instruction.result); }
  const Type& result() const { return reader.type(instruction.type); }
  llvm::Type* result_type() const { return result().value_type(); }
  // The same result, from the operands after the first few.
  Operation without(size_t operands, spv::Op code) const;

  const Definition& operand(size_t index) const { return reader.definition(word(index)); }
  uint64_t constant(size_t index) const { return reader.constant(word(index)); }
  llvm::Value* value(size_t index) const { return operand(index).value; }
  llvm::Value* value(size_t index, llvm::Type* type) const;
  llvm::Value* pointer(size_t index) const;
  // These three take scalars and vectors.
  llvm::Value* integer(size_t index) const;
  llvm::Value* floating(size_t index) const;
  llvm::Value* boolean(size_t index) const;
  // An integer of any width, extended or cut to a type with as many components.
  llvm::Value* resized(size_t index, llvm::Type* type, bool is_signed = false) const;

  // What an instruction gives that needs no code.
  llvm::Value* nothing() const { return builder.getFalse(); }
};

// 1 for a scalar.
unsigned width_of(llvm::Type* type);
// Booleans are bytes in memory and in aggregates.
llvm::Value* to_memory(Builder& builder, llvm::Value* value, const Type& type);
llvm::Value* from_memory(Builder& builder, llvm::Value* value, const Type& type);

}  // namespace tandem::spirv
