// What the GPU says of itself.
#pragma once

#include "core/traits.hpp"
#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

DeviceTraits device_traits(const Gpu& gpu);

}  // namespace tandem::cuda
