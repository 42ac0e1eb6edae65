// What a CPU device reports.
#pragma once

#include <string>

#include "core/traits.hpp"

namespace tandem::cpu {

// The part that decides what a kernel may use. It does not depend on the machine.
DeviceTraits language_traits();

// All of it, for one compute unit of this machine.
DeviceTraits device_traits(const std::string& driver);

}  // namespace tandem::cpu
