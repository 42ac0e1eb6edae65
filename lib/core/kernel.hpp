// A kernel of a built program, and the arguments that are set for its next launch.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/memory.hpp"
#include "core/program.hpp"

namespace tandem {

class Kernel : public ApiObject<cl_kernel, Kind::kernel, CL_INVALID_KERNEL> {
 public:
  // The kernel as it is built for one device.
  struct Build {
    Device* device;
    std::shared_ptr<Executable> executable;
    size_t index;
    const KernelInfo* info;
  };

  // Fails unless every device that the program is built for has the kernel, with the same arguments.
  Kernel(Program& program, std::string_view name);
  Ref<Kernel> clone() const;

  Program& program() const { return *program_; }
  Context& context() const { return program_->context(); }
  const KernelInfo& info() const { return *builds_.front().info; }
  // Fails with CL_INVALID_PROGRAM_EXECUTABLE.
  const Build& build_for(const Device& device) const;

  // The caller has checked that the argument is of that kind.
  void set_bytes(size_t index, std::span<const std::byte> bytes);
  void set_local(size_t index, size_t bytes);
  void set_memory(size_t index, Memory* memory);
  void set_svm_pointer(size_t index, const void* pointer);

  bool has_all_arguments() const;
  std::vector<Ref<Memory>> memory_arguments() const;

  // What it declares and what its arguments ask for.
  uint64_t local_bytes(const KernelInfo& info) const;

  // A snapshot of the arguments. Fails with CL_INVALID_KERNEL_ARGS unless all are set.
  Launch launch(const Build& build, const Range& range) const;

 private:
  struct Slot {
    size_t position = 0;
    size_t size = 0;
    bool is_set = false;
    Memory* memory = nullptr;
    std::weak_ptr<const void> lifeline{};
    std::span<const std::byte> allocation{};
    Span svm{};
    const Device* svm_home = nullptr;
  };
  struct State {
    std::vector<Slot> slots;
    std::vector<std::byte> values;
  };

  ~Kernel() override { program_->detach_kernel(); }

  Ref<Program> program_;
  std::vector<Build> builds_;
  State state_;
};

}  // namespace tandem
