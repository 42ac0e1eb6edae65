// A short kernel spends its time waiting: for its block to start, and for its few accesses. It has no loop,
// so no work-item can wait for another, and any thread may run any of them.
#pragma once

#include "compiler/ptx/steps.hpp"

namespace tandem::compiler::gpu {

struct BlockPlan {
  // A thread runs one work-item of each of so many blocks, and has the loads of all under way at once.
  unsigned blocks_at_once = 1;
  // Neighbours along dimension 1 store side by side, so a warp should hold several of them.
  bool walks_columns = false;
  // The parameter of a buffer that the kernel only adds to, like a histogram. See Tally.
  const llvm::Argument* tallied = nullptr;
};

BlockPlan plan_blocks(const Compilation& compilation);

// A block adds to the start of a buffer in local memory, and passes the sums on at its end. Sound because
// nothing in the launch reads the buffer, and the order of additions does not matter.
class Tally {
 public:
  static constexpr unsigned words = 4096;

  // `thread` counts through the block's `threads`.
  Tally(llvm::Value* buffer, llvm::Value* table, llvm::Value* thread, llvm::Value* threads)
      : buffer_(buffer), table_(table), thread_(thread), threads_(threads) {}

  // The whole block must reach both places. Every atomic that the function has so far lies between them.
  void surround(llvm::Instruction* begin, llvm::Instruction* end) const;

 private:
  void redirect(llvm::AtomicRMWInst& add) const;
  // Leaves the builder in the body of a loop over the thread's share of the words, and gives their offset.
  llvm::Value* for_own_words(llvm::IRBuilder<>& builder) const;

  llvm::Value* buffer_;
  llvm::Value* table_;
  llvm::Value* thread_;
  llvm::Value* threads_;
};

}  // namespace tandem::compiler::gpu
