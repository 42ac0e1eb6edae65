// Control flow that widened code has and the work-item's own code did not.
#pragma once

#include "compiler/cpu/vectorize/values.hpp"

namespace tandem::compiler {

llvm::BasicBlock* new_block(llvm::IRBuilder<>& builder, const llvm::Twine& name);
llvm::MDNode* mostly_true(llvm::LLVMContext& context);

// Emits `condition ? usual() : otherwise()`, where both give the same number of values.
Pieces choose(llvm::IRBuilder<>& builder, llvm::Value* condition, llvm::function_ref<Pieces()> usual,
              llvm::function_ref<Pieces()> otherwise);

// For a block behind a test such as `id == 0`: a scalar that is false if no lane can pass it. Else null.
llvm::Value* may_be_entered(const llvm::BasicBlock& block, TileValues& values);

// Emits a loop whose body gets the number of each active lane, from the lowest up.
void for_each_active_lane(llvm::IRBuilder<>& builder, llvm::Value* lanes,
                          llvm::function_ref<void(llvm::Value*)> body);

}  // namespace tandem::compiler
