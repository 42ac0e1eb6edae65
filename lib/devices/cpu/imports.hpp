// The only functions of the host that kernels can reach.
#pragma once

#include <string_view>

namespace tandem::cpu {

// Null for a name that is not in the table. Stored code relies on the table, so entries are never removed.
const void* find_import(std::string_view name);

}  // namespace tandem::cpu
