// The functions that stay calls. Each is widened once for each way in which it is called, not for each call.
#pragma once

#include <map>

#include "compiler/analysis/shapes.hpp"
#include "compiler/cpu/vectorize/vector_unit.hpp"

namespace tandem::compiler {

// A function as a tile of one row calls it. Where a parameter has a stride, its first lane stands for all.
// Sound because each call gets a version whose strides are all proved for it.
struct Version {
  llvm::Function* function;
  std::vector<Stride> parameters;
  unsigned width;
  unsigned parts;
  bool is_masked;

  Tile tile() const { return {.width = width, .parts = parts, .partial = true}; }
  auto operator<=>(const Version&) const = default;
};

// Shared by all regions of a kernel.
class Callees {
 public:
  const Flow& flow_of(llvm::Function& function);

  // Empty if the instruction is no such call, or its callee must run one lane at a time.
  std::optional<Version> version_for(const llvm::Instruction& call, const Shapes& shapes, const Tile& tile,
                                     bool is_masked);

  // Null until it is made.
  llvm::Function*& widened(const Version& version) { return widened_[version]; }

 private:
  struct Callee {
    explicit Callee(llvm::Function& function);

    Flow flow;
    bool has_obstacle;
    std::array<std::vector<std::vector<Stride>>, 3> versions;  // for lanes along each dimension
  };

  std::map<const llvm::Function*, Callee> callees_;
  std::map<Version, llvm::Function*> widened_;
};

}  // namespace tandem::compiler
