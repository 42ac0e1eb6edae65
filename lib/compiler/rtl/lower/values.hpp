// Gives LLVM's values and straight-line instructions their meaning in the graph.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/rtl/lower/builtins.hpp"
#include "compiler/rtl/lower/memory.hpp"

namespace tandem::rtl {

// The scalars of a value, in memory order.
using Lanes = llvm::SmallVector<Bits, 2>;

class Values {
 public:
  Values(Dataflow& flow, Predicates& predicates, const llvm::DataLayout& layout);

  Lanes of(const llvm::Value& value);
  void set(const llvm::Value& value, Lanes lanes) { values_[&value] = std::move(lanes); }

  void bind_kernel_argument(const llvm::Argument& argument);
  void bind_argument(const llvm::Argument& argument, Lanes lanes, Predicate when);

  // Anything but control flow and calls to defined functions.
  void execute(const llvm::Instruction& instruction, Predicate when);

  // False unless it is a builtin that logic has its own form of.
  bool execute_builtin(const llvm::CallInst& call);

  void finish() { memory_.finish(); }

 private:
  struct Leaf {
    uint64_t offset;
    unsigned width;
    unsigned bytes() const { return (width + 7) / 8; }
  };

  llvm::SmallVector<Leaf> leaves_of(llvm::Type* type, uint64_t offset = 0) const;
  Lanes of_constant(const llvm::Constant& constant);
  Bits add_variable(const llvm::GlobalVariable& variable);

  Lanes compute(const llvm::Operator& operation);
  Lanes lane_by_lane(const llvm::User& operation, unsigned operand_count,
                     llvm::function_ref<Bits(unsigned, llvm::ArrayRef<Bits>)> lower);
  Bits element_address(const llvm::GEPOperator& element);
  Lanes reinterpret(const Lanes& lanes, llvm::Type* type) const;
  Lanes rearrange(const llvm::Instruction& instruction);
  Bits compare(const llvm::CmpInst& comparison, Bits a, Bits b);

  Lanes call_primitive(const llvm::CallInst& call);
  Lanes call_intrinsic(const llvm::IntrinsicInst& call, Predicate when);
  Bits atomic(const llvm::AtomicRMWInst& update, Predicate when);
  void copy(Predicate when, Bits to, Bits from, uint64_t bytes, uint64_t alignment);

  Dataflow& flow_;
  const llvm::DataLayout& layout_;
  Memory memory_;
  llvm::DenseMap<const llvm::Value*, Lanes> values_;  // without recursion, each has one live instance
  llvm::DenseMap<const llvm::Function*, LaneFunction> builtins_;
  unsigned atomics_ = 0;
};

// Thrown for what logic lacks; inside a builtin, the refusal then names the builtin instead.
struct Unavailable : Refusal {
  explicit Unavailable(const std::string& what) : Refusal(what + " is not available in logic") {}
};

// For a defined function. The kernel itself is never called.
bool is_from_library(const llvm::Function& callee);

// As the source spells it.
std::string source_name(const llvm::Function& function);

}  // namespace tandem::rtl
