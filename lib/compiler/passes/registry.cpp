#include "compiler/passes/registry.hpp"

#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {

std::span<const NamedPass> named_passes() {
  static constexpr NamedPass passes[] = {
      {"tandem-explicit-layout", make_layout_explicit},  //
      {"tandem-guard-division", guard_division},
      {"tandem-lower-opaque-types", lower_opaque_types},
      {"tandem-lower-printf", lower_printf},
      {"tandem-weaken-restrict", weaken_restrict},
  };
  return passes;
}

}  // namespace tandem::compiler
