// A program on a CPU device. A kernel's machine code is made, or found in the cache, when a launch needs it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "binary/bound_abi.hpp"
#include "core/driver.hpp"
#include "devices/common/variant_list.hpp"
#include "devices/cpu/loaded_object.hpp"

namespace tandem::cpu {

// Lives as long as its program.
struct LoadedKernel : LoadedVariant {
  Entry* entry = nullptr;
  Bound* bound = nullptr;         // may be null
  const uint8_t* uses = nullptr;  // likewise; see use_abi.hpp
  const uint8_t* sums = nullptr;  // likewise; see sums_abi.hpp
  const char* moves = "";         // see tactics_abi.hpp
  bool only_streams = false;
  size_t object_bytes = 0;
  bool prints = false;      // flush_printf must follow a launch
  bool calls_host = false;  // see host_calls.hpp
};

class LoadedProgram : public Executable {
 public:
  // Fails with CL_BUILD_PROGRAM_FAILURE.
  explicit LoadedProgram(std::shared_ptr<const Module> module);

  // Fails with CL_INVALID_BINARY if this machine can neither run nor compile the module.
  static void check_binary(const Module& module);

  std::span<const KernelInfo> kernels() const override { return module_->kernels; }
  std::string build_notes() const override { return notes_; }

#ifndef TANDEM_SMALL
  const HostVariable* variable(std::string_view name) const override {
    return variables_ ? static_cast<HostVariable*>(
                            variables_->symbol(std::string(host_variable_prefix).append(name)))
                      : nullptr;
  }
#endif

  // Code that is right for a launch of which `launch` is true. Takes no lock once that code is loaded.
  // Fails with CL_OUT_OF_RESOURCES.
  const LoadedKernel& code(size_t kernel, const Variant& launch);

  // Likewise, but always anew. A rival is never taken from the program binary.
  std::unique_ptr<LoadedKernel> load(const KernelInfo& kernel, const Variant& launch,
                                     const std::string& tactics, bool is_rival) const;
  CacheEntry tuning_entry(const KernelInfo& kernel, const Variant& variant) const;

 private:
  struct Node;

  KernelCode make_code(const KernelInfo& kernel, const Variant& launch, const std::string& tactics,
                       bool is_rival) const;
  void explain_kernels();

  std::shared_ptr<const Module> module_;
  const MachineCode* precompiled_;
  std::optional<LoadedObject> variables_;
  std::vector<VariantList> variants_;
  std::string notes_;
};

}  // namespace tandem::cpu
