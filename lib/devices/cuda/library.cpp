#include "devices/cuda/library.hpp"

#include <dlfcn.h>

#include <string>

#include "binary/ptx_abi.hpp"
#include "binary/quiet_signals.hpp"
#include "core/error.hpp"

namespace tandem::cuda {
namespace {

std::string text_of(const Library& library, Result result) {
  const char* text = nullptr;
  library.error_text(result, &text);
  return text ? text : "error " + std::to_string(static_cast<int>(result));
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Library open_library() {
  const QuietSignals quiet;  // it starts threads
  void* handle = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!handle) fail(CL_DEVICE_NOT_FOUND, std::string("NVIDIA's driver is not installed: ") + dlerror());
  Library library{};
  bool is_whole = true;
#define TANDEM_FIND(name, symbol, ...)                                             \
  library.name = reinterpret_cast<decltype(library.name)>(dlsym(handle, #symbol)); \
  is_whole &= library.name != nullptr;
  TANDEM_CUDA_FUNCTIONS(TANDEM_FIND)
#undef TANDEM_FIND

  int version = 0;
  if (library.driver_version) library.driver_version(&version);
  if (!is_whole || version < ptx::least_driver_version) {
    fail(CL_DEVICE_NOT_FOUND, "NVIDIA's driver is for CUDA " + version_text(version) +
                                  ": update it to one for " + version_text(ptx::least_driver_version) +
                                  " or later");
  }
  if (const Result result = library.init(0); result != Result::success)
    fail(CL_DEVICE_NOT_FOUND, "NVIDIA's driver does not start: " + text_of(library, result));
  return library;
}

// The codes of the faults that a kernel can cause.
bool is_fault(Result result) {
  const int code = static_cast<int>(result);
  return result == Result::illegal_address || code == 702 || code == 710 || (code >= 714 && code <= 719);
}

}  // namespace

const Library& api() {
  static const Library library = open_library();
  return library;
}

void check(Result result, const char* attempt) {
  if (result == Result::success) [[likely]]
    return;
  if (is_fault(result)) {
    fail(CL_OUT_OF_RESOURCES, "a kernel has faulted on the GPU (" + text_of(api(), result) +
                                  "), which NVIDIA's driver now closes to this process");
  }
  fail(CL_OUT_OF_RESOURCES, std::string("the GPU could not ") + attempt + ": " + text_of(api(), result));
}

}  // namespace tandem::cuda
