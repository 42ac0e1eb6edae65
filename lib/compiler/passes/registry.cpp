#include "compiler/passes/registry.hpp"

#include <llvm/IR/Module.h>

#include "compiler/passes/cut_barriers.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/legalise.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/vectorize/masked_accesses.hpp"
#include "compiler/vectorize/widen.hpp"

namespace tandem::compiler {
namespace {

using llvm::Function;

template <auto pass>
void on_each_function(llvm::Module& module) {
  std::vector<Function*> functions;
  for (Function& function : module)
    if (!function.isDeclaration()) functions.push_back(&function);
  for (Function* function : functions) pass(*function);
}

template <auto pass>
void with_item_memory(Function& function) {
  ItemMemory memory;
  pass(function, memory);
}

void lower_for_compact_launch(Function& kernel) { lower_work_item_functions(kernel, {.compact = true}, {}); }

void expand_for_plain_processor(Function& function) {
  expand_masked_accesses(function, llvm::TargetTransformInfo(function.getDataLayout()));
}

// The function's attributes give the tile: "width", "parts", "rows" and "partial".
void widen_as_marked(Function& region) {
  const auto number = [&](const char* name, unsigned otherwise) -> unsigned {
    return region.getFnAttributeAsParsedInteger(name, otherwise);
  };
  const Tile tile{.width = number("width", 4),
                  .parts = number("parts", 1),
                  .rows = number("rows", 1),
                  .partial = region.hasFnAttribute("partial")};
  widen(Flow(region), tile, {.narrowest_masked_access = 1});
  region.eraseFromParent();
}

}  // namespace

std::span<const NamedPass> named_passes() {
  static constexpr NamedPass passes[] = {
      {"tandem-cut-barriers", on_each_function<with_item_memory<cut_barriers>>},
      {"tandem-define-behaviour", define_behaviour},
      {"tandem-drop-local-volatile", on_each_function<drop_local_volatile>},
      {"tandem-drop-private-volatile", on_each_function<drop_private_volatile>},
      {"tandem-drop-promises", on_each_function<drop_promises>},
      {"tandem-expand-masked-accesses", on_each_function<expand_for_plain_processor>},
      {"tandem-expand-memory-intrinsics", on_each_function<expand_memory_intrinsics>},
      {"tandem-expand-vector-casts", on_each_function<expand_vector_casts>},
      {"tandem-explicit-layout", make_layout_explicit},
      {"tandem-guard-division", guard_division},
      {"tandem-lower-local-atomics", on_each_function<lower_local_atomics>},
      {"tandem-lower-opaque-types", lower_opaque_types},
      {"tandem-lower-printf", lower_printf},
      {"tandem-lower-work-item-functions", on_each_function<lower_for_compact_launch>},
      {"tandem-narrow-addresses", on_each_function<narrow_addresses>},
      {"tandem-narrow-vector-stores", on_each_function<narrow_vector_stores>},
      {"tandem-normalize-flow", on_each_function<normalize_flow>},
      {"tandem-place-local-variables", on_each_function<place_local_variables>},
      {"tandem-place-private-memory", on_each_function<with_item_memory<place_private_memory>>},
      {"tandem-split-inductions", on_each_function<split_inductions>},
      {"tandem-split-records", on_each_function<split_records>},
      {"tandem-unroll-row-walks", on_each_function<unroll_row_walks>},
      {"tandem-widen", on_each_function<widen_as_marked>},
  };
  return passes;
}

}  // namespace tandem::compiler
