// The values of a work-item in a pipeline: its range has one dimension, and its buffers are streams.
#pragma once

#include "compiler/rtl/lower/memory.hpp"
#include "compiler/rtl/lower/values.hpp"

namespace tandem::rtl {

class StreamValues final : public Values {
 public:
  StreamValues(Dataflow& flow, Predicates& predicates, const llvm::DataLayout& layout)
      : Values(flow.graph(), layout), flow_(flow), memory_(flow, predicates, layout.getPointerSizeInBits()) {}

  void bind_kernel_argument(const llvm::Argument& argument);
  void bind_argument(const llvm::Argument& argument, Lanes lanes, Predicate when);

  // Anything but control flow and calls to defined functions.
  void execute(const llvm::Instruction& instruction, Predicate when);

  void finish() { memory_.finish(); }

 private:
  Bits add_variable(const llvm::GlobalVariable& variable) override;
  std::optional<Bits> distance(Bits pointer, Bits other) override { return memory_.distance(pointer, other); }

  Lanes call_primitive(const llvm::CallInst& call);
  void move_block(const llvm::MemIntrinsic& call, Predicate when);
  Bits atomic(const llvm::AtomicRMWInst& update, Predicate when);
  void copy(Predicate when, Bits to, Bits from, uint64_t bytes, uint64_t alignment);

  Dataflow& flow_;
  Memory memory_;
  unsigned atomics_ = 0;
};

}  // namespace tandem::rtl
