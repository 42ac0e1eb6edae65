// Writes a kernel's IR after each pass, for TANDEM_DUMP_IR.
#pragma once

#include <string>
#include <string_view>

namespace llvm {
class Module;
}

namespace tandem::compiler {

// Does nothing if `parent` is empty. Throws std::runtime_error.
class Dump {
 public:
  // Writes the prepared form.
  Dump(const std::string& parent, const std::string& kernel, const llvm::Module& module);

  void after(size_t number, std::string_view pass) const;

 private:
  const llvm::Module& module_;
  std::string folder_;
};

}  // namespace tandem::compiler
