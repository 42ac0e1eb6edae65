// A program on the GPU. A kernel's PTX is made when a launch needs it, and NVIDIA's driver assembles that.
// The kernel cache keeps the results of both.
#pragma once

#include <vector>

#include "binary/ptx_abi.hpp"
#include "core/driver.hpp"
#include "devices/common/variant_list.hpp"
#include "devices/cuda/launcher.hpp"

namespace tandem::cuda {

// Lives as long as its program.
struct LoadedKernel : cpu::LoadedVariant {
  OwnedModule module;
  FunctionHandle function = nullptr;
  mutable Launcher launcher;
  std::vector<uint8_t> uses;
  bool prints = false;
  bool walks_columns = false;
};

class Program final : public Executable {
 public:
  struct KernelState {
    std::vector<size_t> offsets;  // of the arguments
    cpu::VariantList variants;
    std::atomic<bool> ignores_groups{false};  // as far as is known yet
  };

  // Fails with CL_BUILD_PROGRAM_FAILURE.
  Program(Gpu& gpu, std::shared_ptr<const Module> module);

  // Fails with CL_INVALID_BINARY if the GPU can neither run nor compile the module.
  static void check_binary(const Gpu& gpu, const Module& module);

  std::span<const KernelInfo> kernels() const override { return module_->kernels; }
  KernelState& state(size_t kernel) { return states_[kernel]; }

  // Code that is right for a launch of which `launch` is true. Fails with CL_OUT_OF_RESOURCES.
  const LoadedKernel& code(size_t kernel, const cpu::Variant& launch);

 private:
  OwnedModule load_text(const std::string& text) const;
  std::unique_ptr<LoadedKernel> load(const KernelInfo& kernel, const cpu::Variant& launch) const;
  void link_variables(ModuleHandle module, const std::vector<std::string>& symbols) const;

  Gpu& gpu_;
  std::shared_ptr<const Module> module_;
  const MachineCode* precompiled_;
  OwnedModule variables_;
  std::vector<KernelState> states_;
};

}  // namespace tandem::cuda
