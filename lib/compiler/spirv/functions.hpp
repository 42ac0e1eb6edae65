// Functions: their signatures, their blocks, and the calls between them.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace tandem::spirv {

struct Function {
  llvm::Function* ir = nullptr;
  std::vector<Instruction> parameters;
};

// What OpLoopMerge asks of the loop that holds a block.
struct LoopHint {
  llvm::BasicBlock* block;
  uint32_t control;
};

class Functions {
 public:
  explicit Functions(Reader& reader) : reader_(reader) {}

  // `rest` begins with an OpFunction. A function may be called ahead of its definition.
  void declare(std::span<const Instruction> rest);
  const Function& find(Id id) const;

  // Takes the instructions from each OpFunction to its OpFunctionEnd.
  void take(const Instruction& instruction);
  bool is_open() const { return current_ != nullptr; }

  std::vector<LoopHint> loop_hints;

 private:
  struct Block {
    llvm::BasicBlock* entry = nullptr;
    llvm::BasicBlock* exit = nullptr;  // another, if an instruction took several blocks
  };

  void begin_body();
  void begin_block(Id label);
  void end_function();
  llvm::BasicBlock* block(Id label);
  bool take_terminator(const Operation& operation);
  void add_phi(const Operation& operation);
  void complete_phi(llvm::PHINode& phi, const Operation& operation);
  void call(const Operation& operation);

  Reader& reader_;
  std::unordered_map<Id, Function> functions_;
  const Function* current_ = nullptr;
  std::map<Id, Block> blocks_;
  Block* open_block_ = nullptr;
  llvm::BasicBlock* first_block_ = nullptr;
  std::vector<std::pair<llvm::PHINode*, Instruction>> phis_;
};

}  // namespace tandem::spirv
