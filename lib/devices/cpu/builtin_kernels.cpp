#include "devices/cpu/builtin_kernels.hpp"

#include <algorithm>

#include "binary/container.hpp"
#include "builtin_binary.h"
#include "core/compiler.hpp"
#include "core/error.hpp"
#include "devices/cpu/host_target.hpp"

#ifdef TANDEM_SMALL
#include "core/gunzip.hpp"
#endif

namespace tandem::cpu {
namespace {

#ifdef TANDEM_SMALL
std::string embedded_binary() { return gunzip(builtin_binary); }
#else
std::string_view embedded_binary() {
  return {reinterpret_cast<const char*>(builtin_binary), sizeof builtin_binary};
}
#endif

Module embedded_module() {
  for (Module& module : read_container(embedded_binary())) {
    if (module.address_bits == 8 * sizeof(void*)) return std::move(module);
  }
  return {};
}

}  // namespace

std::vector<std::string> builtin_kernel_names() {
  // Listed here so that a process which never uses them need not read the binary.
  if (compiler_available() ||
      std::ranges::any_of(embedded_module().machine_code, runs_on_host, &MachineCode::target)) {
    return {"double_u32", "copy_image_2d", "convert_image_2d", "fill_image_2d"};
  }
  return {};
}

std::shared_ptr<const Module> builtin_module(std::span<const std::string> names) {
  Module module = embedded_module();
  require(!module.kernels.empty(), CL_OUT_OF_RESOURCES,
          "TANDEM_KERNEL_TARGETS named no processor of this kind");
  std::erase_if(module.kernels,
                [&](const KernelInfo& kernel) { return std::ranges::count(names, kernel.name) == 0; });
  // Code that is made for the launch and its image formats is faster.
  if (compiler_available()) module.machine_code.clear();
  return std::make_shared<const Module>(std::move(module));
}

}  // namespace tandem::cpu
