// The families of Intel's extensions.
#pragma once

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {

// cl_intel_subgroups, with its char, short, long and local forms.
Body intel_sub_group(const Signature& signature);
// cl_intel_bfloat16_conversions.
Body bfloat16_conversion(const Signature& signature);

}  // namespace tandem::compiler::builtins
