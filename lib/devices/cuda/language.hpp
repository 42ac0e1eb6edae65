// The OpenCL C of the GPUs, which tandem-cc needs without the rest of the driver.
#pragma once

#include "binary/ptx_abi.hpp"
#include "core/traits.hpp"
#include "devices/common/language.hpp"

namespace tandem::cuda {

inline DeviceTraits language_traits() {
  DeviceTraits traits;
  traits.type = CL_DEVICE_TYPE_GPU;
  traits.compiles_source = true;
  traits.address_bits = 64;
  traits.max_global_variable_bytes = size_t{16} << 20;
  traits.extensions = common_extensions_with({
      "cl_khr_command_buffer",
      "cl_khr_subgroups",
  });
  return traits;
}

}  // namespace tandem::cuda
