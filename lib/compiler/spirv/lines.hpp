// OpLine as debug locations, so that reports about a kernel can name its source lines.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/spirv/reader.hpp"

namespace tandem::spirv {

class Lines {
 public:
  // Does nothing for a module without any OpLine.
  Lines(Reader& reader, std::span<const Instruction> instructions);

  // The builder's location moves to the start of the function.
  void enter(llvm::Function& function, std::string_view name);
  // False for anything but OpLine and OpNoLine.
  bool take(const Instruction& instruction);
  void finish();

 private:
  void move_to(llvm::DIScope* scope, uint32_t line, uint32_t column);

  Reader& reader_;
  llvm::DIBuilder builder_;
  llvm::DICompileUnit* unit_ = nullptr;
  llvm::DISubprogram* function_ = nullptr;
};

}  // namespace tandem::spirv
