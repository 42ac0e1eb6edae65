// The facts about a launch that its code may rely on.
#pragma once

#include <span>

#include "binary/cpu_abi.hpp"
#include "core/command.hpp"

namespace tandem::cpu {

// `offsets` are those of the argument block. `group` is zeros if no size has been chosen.
Variant variant_of(const KernelInfo& kernel, std::span<const size_t> offsets, const Launch& launch,
                   const Size3& group);

// So that one large, unknown or overlapping argument does not cost the others their speed.
void add_partial_facts(Variant& variant, const Launch& launch);

}  // namespace tandem::cpu
