// The passes of the GPU's pipeline, which backend.cpp puts in order. Until the last few, the IR has SPIR's
// address spaces.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "binary/ptx_abi.hpp"
#include "compiler/ptx/machine.hpp"

namespace tandem::compiler::gpu {

// What the passes hand on to each other.
struct Compilation {
  // Those with a body.
  llvm::SmallVector<llvm::Function*> functions() const;

  llvm::Module& module;
  const KernelInfo& info;
  const cpu::Variant& offered;
  const Machine machine;
  llvm::Function* kernel;  // in the end, the entry point
  cpu::KernelCode code;
  ptx::Object object;
  bool cooperates = false;
};

// arithmetic.cpp
// Calls an intrinsic for scalars. The operands have the result's type.
llvm::Value* for_each_component(llvm::IRBuilder<>& builder, llvm::Intrinsic::ID operation,
                                llvm::ArrayRef<llvm::Value*> operands);
// The program's float divisions and roots, and the library's inverse roots, take the GPU's
// approximations, which are within what the specification allows. Must come before inlining.
void approximate(Compilation& compilation);
// Clang takes every call for convergent, which would keep a loop with an instruction like `ex2` rolled.
void free_instructions(llvm::Function& function);
// LLVM narrows the divisions of small numbers, and the GPU has no arithmetic below 32 bits.
void widen_divisions(llvm::Function& function);

// loops.cpp
// Adds those of the offered words that give a loop its count or a division its divisor.
void assume_deciding_values(Compilation& compilation);
// A loop that advances by a distance which only the launch knows gets an inner loop with a known count.
// Sound because the count covers only rounds that surely run, and the loop's own test decides after them.
void count_strided_loops(llvm::Function& function);
// Asks for as many rounds at once as keep the memory busy.
void choose_unrolling(llvm::Function& function);

// collectives.cpp. Barriers and sub-group functions become the warp's instructions.
void lower_collectives(Compilation& compilation);

// lock_step.cpp. If a work-item reads what a neighbour has just stored, local memory becomes volatile.
// The specification promises such a kernel nothing, but NVIDIA's own samples count on it.
void keep_lock_step(Compilation& compilation);

// memory.cpp
// The calls for scratch memory, a group's fence and the printf buffer. Puts off those of the next pass.
void lower_memory_queries(Compilation& compilation);
// The queries of an address's memory. LLVM would misjudge them under SPIR's address spaces.
void lower_space_queries(llvm::Module& module);
// The GPU's atomic addition of floats flushes denormals in global memory, so tiny terms take another way.
void keep_atomic_denormals(Compilation& compilation);
llvm::SyncScope::ID block_scope(llvm::LLVMContext& context);
// Atomics and fences get the narrowest scope that serves the device, and their ordering as fences.
void scope_atomics(llvm::Function& function);
// Sound because nothing that the kernel may write overlaps what such a load reads.
void mark_read_only_loads(Compilation& compilation);

// entry.cpp. Makes the function that a grid runs, and answers the primitives there.
void define_entry(Compilation& compilation);

// address_spaces.cpp
// Private, constant and generic pointers all become NVPTX's generic ones, and its code generator finds out
// what they point to. Constants move to global memory.
void use_ptx_address_spaces(llvm::Module& module);
// Each function that uses the variable computes an address at its start, and uses that instead.
void replace_in_functions(llvm::GlobalVariable& variable,
                          llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> address);
// Afterwards. Variables of other modules are reached through ptx::addresses_symbol. Returns their symbols.
std::vector<std::string> import_variables(llvm::Module& module);

// workarounds.cpp. No pass that simplifies may follow.
void work_around_faults(llvm::Module& module);

}  // namespace tandem::compiler::gpu
