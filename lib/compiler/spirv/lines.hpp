// Debug locations, so that reports about a kernel can say where. They are those of OpLine, or in a module
// without any, the numbers of the instructions.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/spirv/reader.hpp"

namespace tandem::spirv {

class Lines {
 public:
  Lines(Reader& reader, std::span<const Instruction> instructions);

  // The builder's location moves to the start of the function.
  void enter(llvm::Function& function, std::string_view name);
  // False for anything but OpLine and OpNoLine.
  bool take(const Instruction& instruction, size_t number);
  void finish();

 private:
  void move_to(llvm::DIScope* scope, uint32_t line, uint32_t column);

  Reader& reader_;
  llvm::DIBuilder builder_;
  bool has_lines_;
  llvm::DICompileUnit* unit_ = nullptr;
  llvm::DISubprogram* function_ = nullptr;
};

}  // namespace tandem::spirv
