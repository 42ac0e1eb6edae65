#include "devices/cpu/builtin_kernels.hpp"

#include <algorithm>

#include "binary/container.hpp"
#include "builtin_binary.h"
#include "core/compiler.hpp"
#include "core/error.hpp"
#include "devices/cpu/host_target.hpp"

#ifdef TANDEM_SMALL
#define ZLIB_CONST
#include <zlib.h>

#include <cstring>
#endif

namespace tandem::cpu {
namespace {

#ifdef TANDEM_SMALL
std::string embedded_binary() {
  uint32_t size = 0;  // with which a gzip file ends
  std::memcpy(&size, std::end(builtin_binary) - sizeof size, sizeof size);
  std::string bytes(size, 0);
  z_stream stream{.next_in = builtin_binary,
                  .avail_in = sizeof builtin_binary,
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = size};
  constexpr int gzip_format = MAX_WBITS + 16;
  const bool whole = inflateInit2(&stream, gzip_format) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  require(whole, CL_OUT_OF_HOST_MEMORY, "no room to unpack the built-in kernels");
  return bytes;
}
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
