#include "compiler/cpu/vectorize/callees.hpp"

#include "compiler/cpu/vectorize/obstacles.hpp"
#include "compiler/ir/calls.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Further calls share a version that knows only what holds for all of them.
constexpr size_t max_exact_versions = 4;

}  // namespace

Callees::Callee::Callee(Function& function) : flow(function), has_obstacle(find_obstacle(flow).has_value()) {}

const Flow& Callees::flow_of(Function& function) {
  return callees_.try_emplace(&function, function).first->second.flow;
}

std::optional<Version> Callees::version_for(const Instruction& call, const Shapes& shapes, const Tile& tile,
                                            bool is_masked) {
  Function* function = callee_of(&call);
  if (!function) return std::nullopt;
  Callee& callee = callees_.try_emplace(function, *function).first->second;
  if (callee.has_obstacle) return std::nullopt;

  std::vector<Stride> strides;
  for (const Value* argument : cast<CallInst>(call).args()) strides.push_back(shapes[argument].lane);
  auto& versions = callee.versions[tile.lane_dimension];
  if (versions.size() >= max_exact_versions && !is_contained(versions, strides)) {
    for (auto [stride, last] : zip_equal(strides, versions.back()))
      if (stride != last) stride.reset();
  }
  if (!is_contained(versions, strides)) versions.push_back(strides);
  return Version{function, strides, tile.width, tile.parts, is_masked};
}

}  // namespace tandem::compiler
