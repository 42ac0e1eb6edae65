// The source lines that a graph's nodes come from.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

#include <map>

#include "compiler/rtl/graph/graph.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {

inline SourceLine line_of(const llvm::Function& function) {
  const llvm::DISubprogram* declaration = function.getSubprogram();
  return declaration ? SourceLine{declaration->getFilename().str(), declaration->getLine()}
                     : SourceLine{"<source>"};
}

inline SourceLine line_of(const llvm::DebugLoc& location, const llvm::Function& function) {
  return location && location.getLine() != 0 ? SourceLine{location->getFilename().str(), location.getLine()}
                                             : line_of(function);
}

class Origins {
 public:
  Origins(Graph& graph, std::vector<SourceLine>& lines) : graph_(graph), lines_(lines) {}

  unsigned current() const { return current_; }

  // Builtins have no lines of their own, and so keep that of their call.
  void move_to(const llvm::DebugLoc& location) {
    if (!location || location.getLine() == 0 || std::exchange(last_, location.get()) == location.get())
      return;
    move_to({location->getFilename().str(), location.getLine()});
  }

  void move_to(const SourceLine& where) {
    const auto [entry, is_new] = numbers_.try_emplace({where.file, where.line}, lines_.size());
    if (is_new) lines_.push_back(where);
    graph_.set_origin(current_ = entry->second);
  }

 private:
  Graph& graph_;
  std::vector<SourceLine>& lines_;
  std::map<std::pair<std::string, unsigned>, unsigned> numbers_;
  const llvm::DILocation* last_ = nullptr;
  unsigned current_ = 0;
};

}  // namespace tandem::rtl
