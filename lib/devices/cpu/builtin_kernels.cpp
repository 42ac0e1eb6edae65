#include "devices/cpu/builtin_kernels.hpp"

#include <algorithm>

#include "core/compiler.hpp"
#include "core/error.hpp"

namespace tandem::cpu {
namespace {

struct BuiltinKernel {
  const char* name;
  const char* source;
};

constexpr BuiltinKernel builtin_kernels[] = {
    {"double_u32", R"(
      kernel void double_u32(global const uint* in, global uint* out) {
        size_t i = get_global_id(0);
        out[i] = in[i] + in[i];
      })"},
};

}  // namespace

std::vector<std::string> builtin_kernel_names() {
  if (!compiler_available()) return {};
  std::vector<std::string> names;
  for (const BuiltinKernel& kernel : builtin_kernels) names.emplace_back(kernel.name);
  return names;
}

std::shared_ptr<const Module> builtin_module(std::span<const std::string> names, const DeviceTraits& traits) {
  CompileJob job{
      .source = {"<built-in kernels>", ""}, .options = "-cl-std=CL3.0", .dialect = dialect_of(traits)};
  for (const BuiltinKernel& kernel : builtin_kernels) {
    if (std::ranges::find(names, kernel.name) != names.end()) job.source.text += kernel.source;
  }
  BuildResult result = shared_compiler().compile(job);
  if (result.status != BuildStatus::success) fail(CL_OUT_OF_RESOURCES, result.log);
  return std::make_shared<const Module>(std::move(result.module));
}

}  // namespace tandem::cpu
