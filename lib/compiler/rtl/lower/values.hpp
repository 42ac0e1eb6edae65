// Gives LLVM's values and straight-line instructions their meaning in the graph.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/rtl/lower/builtins.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {

// The scalars of a value, in memory order.
using Lanes = llvm::SmallVector<Bits, 2>;

// Those of one work-item. What memory is, and where the work-item stands, is left to a derived class.
class Values {
 public:
  Values(Graph& graph, const llvm::DataLayout& layout) : graph_(graph), layout_(layout) {}
  Values(const Values&) = delete;
  virtual ~Values() = default;

  Lanes of(const llvm::Value& value);
  void set(const llvm::Value& value, Lanes lanes) { values_[&value] = std::move(lanes); }

  // False unless it is a builtin that logic has its own form of.
  bool execute_builtin(const llvm::CallInst& call);

 protected:
  struct Leaf {
    uint64_t offset;
    unsigned width;
    unsigned bytes() const { return (width + 7) / 8; }
  };

  llvm::SmallVector<Leaf> leaves_of(llvm::Type* type, uint64_t offset = 0) const;

  // An instruction without effects, whose result depends on its operands alone.
  Lanes evaluate(const llvm::Instruction& instruction);

  virtual Bits add_variable(const llvm::GlobalVariable& variable) = 0;  // gives its address
  virtual std::optional<Bits> distance(Bits pointer, Bits other) = 0;
  virtual Bits displace(Bits address, Bits index, uint64_t scale);
  virtual Bits arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands);

  Graph& graph_;
  const llvm::DataLayout& layout_;

 private:
  Lanes of_constant(const llvm::Constant& constant);
  Lanes compute(const llvm::Operator& operation);
  Lanes lane_by_lane(const llvm::User& operation, unsigned operand_count,
                     llvm::function_ref<Bits(unsigned, llvm::ArrayRef<Bits>)> lower);
  Bits element_address(const llvm::GEPOperator& element);
  Lanes reinterpret(const Lanes& lanes, llvm::Type* type) const;
  Lanes rearrange(const llvm::Instruction& instruction);
  Bits compare(const llvm::CmpInst& comparison, Bits a, Bits b);
  Lanes call_intrinsic(const llvm::IntrinsicInst& call);

  llvm::DenseMap<const llvm::Value*, Lanes> values_;  // without recursion, each has one live instance
  llvm::DenseMap<const llvm::Function*, LaneFunction> builtins_;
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
