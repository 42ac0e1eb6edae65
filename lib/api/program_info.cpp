// The queries on programs and their builds.
#include <algorithm>

#include "api/entry.hpp"
#include "api/info.hpp"
#include "binary/container.hpp"
#include "core/program.hpp"

using namespace tandem;

namespace {

std::string binary_for(const Program& program, const Device& device) {
  const std::shared_ptr<const Module> module = program.build_for(device).module;
  return module ? write_container({module.get(), 1}) : std::string();
}

// Unlike any other answer, this one is written through pointers that the caller passes in.
void deliver_binaries(const Program& program, size_t capacity, void* value, size_t* size) {
  const size_t bytes = program.devices().size() * sizeof(unsigned char*);
  if (value) {
    require(capacity >= bytes, CL_INVALID_VALUE, "param_value needs one pointer for each device");
    auto** destination = static_cast<unsigned char**>(value);
    for (const Ref<Device>& device : program.devices()) {
      if (unsigned char* to = *destination++) std::ranges::copy(binary_for(program, *device), to);
    }
  }
  if (size) *size = bytes;
}

Info binary_sizes(const Program& program) {
  std::vector<size_t> sizes;
  for (const Ref<Device>& device : program.devices()) sizes.push_back(binary_for(program, *device).size());
  return Info::array<size_t>(sizes);
}

Info device_handles(const Program& program) {
  std::vector<cl_device_id> handles;
  for (const Ref<Device>& device : program.devices()) handles.push_back(device->handle());
  return Info::array<cl_device_id>(handles);
}

Info kernel_names(const Program& program) {
  const std::shared_ptr<Executable> executable = program.any_executable();
  std::string names;
  for (const KernelInfo& kernel : listed_kernels(*executable))
    names += (names.empty() ? "" : ";") + kernel.name;
  return Info::text(names);
}

// Only C++ for OpenCL has them.
Info has_global_constructors(const Program& program) {
  program.any_executable();
  return Info::of<cl_bool>(CL_FALSE);
}

Info describe(const Program& program, cl_program_info name) {
  const bool is_from_il = program.origin() == Program::Origin::il;
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return Info::of<cl_uint>(program.user_references());
    case CL_PROGRAM_CONTEXT: return Info::of<cl_context>(program.context().handle());
    case CL_PROGRAM_NUM_DEVICES: return Info::of<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES: return device_handles(program);
    case CL_PROGRAM_SOURCE: return Info::text(is_from_il ? std::string() : program.source());
    case CL_PROGRAM_IL:
      return Info::array<char>(is_from_il ? std::span(program.source()) : std::span<const char>());
    case CL_PROGRAM_BINARY_SIZES: return binary_sizes(program);
    case CL_PROGRAM_NUM_KERNELS: return Info::of<size_t>(listed_kernels(*program.any_executable()).size());
    case CL_PROGRAM_KERNEL_NAMES: return kernel_names(program);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return has_global_constructors(program);
    default: fail(CL_INVALID_VALUE, "unknown program query", name);
  }
}

cl_program_binary_type binary_type(const DeviceBuild& build) {
  if (!build.module) return CL_PROGRAM_BINARY_TYPE_NONE;
  if (build.module->kind == ModuleKind::object) return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  if (build.module->kind == ModuleKind::library) return CL_PROGRAM_BINARY_TYPE_LIBRARY;
  return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

Info describe(const DeviceBuild& build, cl_program_build_info name) {
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return Info::of<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return Info::text(build.options);
    case CL_PROGRAM_BUILD_LOG: return Info::text(build.log);
    case CL_PROGRAM_BINARY_TYPE: return Info::of<cl_program_binary_type>(binary_type(build));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return Info::of<size_t>(build.module ? build.module->variable_bytes : 0);
    default: fail(CL_INVALID_VALUE, "unknown build query", name);
  }
}

}  // namespace

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const auto& program = checked<Program>(handle);
    if (name == CL_PROGRAM_BINARIES) return deliver_binaries(program, capacity, value, size);
    describe(program, name).deliver(capacity, value, size);
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const auto& program = checked<Program>(handle);
    describe(program.build_for(checked<Device>(device)), name).deliver(capacity, value, size);
  });
}
