// The passes that can be run alone, by name.
#pragma once

#include <span>

namespace llvm {
class Module;
}

namespace tandem::compiler {

struct NamedPass {
  const char* name;
  void (*run)(llvm::Module& module);
};

std::span<const NamedPass> named_passes();

}  // namespace tandem::compiler
