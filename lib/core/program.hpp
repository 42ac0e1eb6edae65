// A program: where it came from, and what has been made of it for each of its devices.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "binary/compiler.hpp"
#include "core/context.hpp"

namespace tandem::spirv {
class Specializable;
}

namespace tandem {

struct DeviceBuild {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  std::shared_ptr<const Module> module;  // null for built-in kernels
  std::shared_ptr<Executable> executable;
};

class Program : public ApiObject<cl_program, Kind::program, CL_INVALID_PROGRAM> {
 public:
  enum class Origin { source, il, binary, link, builtin };
  using Devices = std::vector<Ref<Device>>;

  // `builds` is empty, or has an entry for each device. Malformed IL fails with CL_INVALID_VALUE.
  Program(Context& context, Origin origin, Devices devices, std::vector<DeviceBuild> builds = {},
          std::string source = {});
  ~Program() override;

  Context& context() const { return *context_; }
  Origin origin() const { return origin_; }
  const Devices& devices() const { return devices_; }
  // OpenCL C or SPIR-V, as it was given.
  const std::string& source() const { return source_; }

  // For the builds that follow.
  void specialize(cl_uint spec_id, size_t size, const void* value);

  // What is said of a device holds for its sub-devices too.
  bool has_device(const Device& device) const { return index_of(device) < devices_.size(); }
  DeviceBuild build_for(const Device& device) const;
  // Null unless it is built for the device.
  std::shared_ptr<Executable> executable(const Device& device) const;
  // That of the first device that has one. Fails with CL_INVALID_PROGRAM_EXECUTABLE.
  std::shared_ptr<Executable> any_executable() const;

  // These throw if they cannot begin. Otherwise they record each device's outcome and return the first
  // error code among them.
  cl_int build(const Devices& devices, const char* options);  // which may be null
  cl_int compile(const Devices& devices, const std::string& options, std::vector<SourceFile> headers);
  cl_int link(std::span<const Ref<Program>> inputs, const std::string& options);

  // False after a build from source with options that leave out -cl-kernel-arg-info. A build with null
  // options offers it, as programs written for other platforms expect.
  bool offers_argument_info() const { return offers_argument_info_; }

  // A program cannot be built again while it has kernels.
  void attach_kernel() { ++kernel_count_; }
  void detach_kernel() { --kernel_count_; }

 private:
  // What one of the three calls returns when things go wrong.
  struct ErrorCodes {
    cl_int invalid_options;
    cl_int failure;
    cl_int no_compiler;
  };
  // Gives a device its module and log.
  using Step = std::function<BuildStatus(const Device& device, DeviceBuild& build)>;

  size_t index_of(const Device& device) const;
  cl_int run(const Devices& devices, const std::string& options, const ErrorCodes& codes, const Step& step);
  std::vector<size_t> begin(const Devices& devices);
  SourceFile compiler_input(const std::string& options) const;
  Step compile_step(ModuleKind kind, const std::string& options, std::vector<SourceFile> headers) const;

  Ref<Context> context_;
  Origin origin_;
  Devices devices_;
  std::string source_;
  std::atomic<size_t> kernel_count_{0};
  std::atomic<bool> offers_argument_info_{true};
  mutable Mutex mutex_;
  std::vector<DeviceBuild> builds_;
  std::unique_ptr<spirv::Specializable> il_;
};

// Without those that the compiler has added.
std::span<const KernelInfo> listed_kernels(const Executable& executable);

// The module in a program binary that suits the device. Fails with CL_INVALID_BINARY.
std::shared_ptr<const Module> open_binary(std::string_view binary, const Device& device);

}  // namespace tandem
