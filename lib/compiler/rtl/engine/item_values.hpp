// The values of the work-item in one lane of a tile. Constants are kept outside sums and products, so that
// lanes whose ids differ by one share their arithmetic.
#pragma once

#include "compiler/rtl/engine/accesses.hpp"
#include "compiler/rtl/lower/predicate.hpp"
#include "compiler/rtl/lower/values.hpp"

namespace tandem::rtl {

class ItemValues final : public Values {
 public:
  ItemValues(Trace& trace, Accesses& accesses, Predicates& predicates, unsigned lane);

  // Anything but control flow and barriers.
  void execute(const llvm::Instruction& instruction, Predicate when);

  Bits offset_by(Bits value, int64_t amount) {
    return arithmetic(llvm::Instruction::Add, value->width, {value, graph_.constant(value->width, amount)});
  }

 private:
  Bits add_variable(const llvm::GlobalVariable& variable) override { return address_of(variable); }
  std::optional<Bits> distance(Bits pointer, Bits other) override;
  Bits displace(Bits address, Bits index, uint64_t scale) override;
  Bits arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands) override;

  Bits divide(unsigned opcode, Bits dividend, Bits divisor);
  Bits divide_own_id(unsigned opcode, Bits id, Bits divisor);
  Bits tag_of(const llvm::Value& object);
  Bits address_of(const llvm::Value& object);
  Bits primitive(const llvm::CallInst& call);
  Bits group_word(size_t field, unsigned dimension);
  Bits id(const char* name, unsigned dimension, unsigned width);

  Lanes access_memory(const llvm::Instruction& instruction, Predicate when);
  Bits reach(const llvm::Instruction& instruction, uint64_t offset, Access access, Predicate when);
  Bits look_up(const Object& table, Bits offset, unsigned bytes);

  Trace& trace_;
  Accesses& accesses_;
  Predicates& predicates_;
  unsigned lane_;
  Bits own_id_;  // along the lanes, once it has been asked for
};

}  // namespace tandem::rtl
