// Creating programs, and building, compiling and linking them.
#include "core/program.hpp"

#include <algorithm>

#include "api/entry.hpp"
#include "core/platform.hpp"
#include "core/settings.hpp"

using namespace tandem;

namespace {

using Notify = void(CL_CALLBACK*)(cl_program program, void* user_data);

Program::Devices listed_devices(const Context& context, cl_uint count, const cl_device_id* handles) {
  require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "the device list is empty or null");
  Program::Devices devices;
  for (cl_device_id handle : std::span(handles, count)) {
    devices.emplace_back(checked<Device>(handle));
    require(context.contains(*devices.back()), CL_INVALID_DEVICE, "a device is not in the context");
  }
  return devices;
}

Program::Devices listed_devices_or(const Program::Devices& all, const Context& context, cl_uint count,
                                   const cl_device_id* handles) {
  return count == 0 && handles == nullptr ? all : listed_devices(context, count, handles);
}

void check_il_support(const Context& context) {
  require(
      std::ranges::any_of(context.devices(), [](const Ref<Device>& each) { return each->accepts_spirv(); }),
      CL_INVALID_OPERATION, "no device takes SPIR-V, which needs the compiler");
}

void check_callback(Notify notify, const void* user_data) {
  require(notify != nullptr || user_data == nullptr, CL_INVALID_VALUE,
          "user_data is given without a callback");
}

// The work is done by the time that the call returns, and the callback hears of failures too.
void conclude(const Ref<Program>& program, cl_int code, Notify notify, void* user_data) {
  if (notify) notify(program->handle(), user_data);
  require(code == CL_SUCCESS, code, "the build log says why");
}

std::vector<std::string> builtin_kernel_names(const char* list) {
  std::vector<std::string> names;
  for (const std::string& item : split(list, ';')) {
    for (std::string& name : split(item, ' ')) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
    }
  }
  require(!names.empty(), CL_INVALID_VALUE, "kernel_names names no kernel");
  return names;
}

bool offers_builtin(const Device& device, const std::string& name) {
  const std::vector<std::string>& offered = device.traits().builtin_kernels;
  return std::ranges::find(offered, name) != offered.end();
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(handle);
    require(count != 0 && strings != nullptr, CL_INVALID_VALUE, "there are no source strings");
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "a source string is null");
      std::string_view piece =
          lengths && lengths[index] ? std::string_view(strings[index], lengths[index]) : strings[index];
      // A length often counts the terminator.
      while (piece.ends_with('\0')) piece.remove_suffix(1);
      source += piece;
    }
    return hand_over(make<Program>(context, Program::Origin::source, context.devices(),
                                   std::vector<DeviceBuild>(), std::move(source)));
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* device_list,
                                     const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(handle);
    Program::Devices devices = listed_devices(context, count, device_list);
    require(lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE, "lengths or binaries is null");
    std::vector<DeviceBuild> builds(count);
    cl_int first_error = CL_SUCCESS;
    for (cl_uint index = 0; index < count; ++index) {
      const auto open = [&] {
        require(lengths[index] != 0 && binaries[index] != nullptr, CL_INVALID_VALUE,
                "a binary is empty or null");
        const std::string_view binary(reinterpret_cast<const char*>(binaries[index]), lengths[index]);
        builds[index].module = open_binary(binary, *devices[index]);
      };
      const cl_int status = guarded(open, "clCreateProgramWithBinary");
      if (statuses) statuses[index] = status;
      if (first_error == CL_SUCCESS) first_error = status;
    }
    require(first_error == CL_SUCCESS, first_error, "a binary was refused");
    return hand_over(make<Program>(context, Program::Origin::binary, std::move(devices), std::move(builds)));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint count,
                                             const cl_device_id* device_list, const char* kernel_names,
                                             cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(handle);
    Program::Devices devices = listed_devices(context, count, device_list);
    require(kernel_names != nullptr, CL_INVALID_VALUE, "kernel_names is null");
    const std::vector<std::string> names = builtin_kernel_names(kernel_names);
    for (const std::string& name : names) {
      if (std::ranges::none_of(devices,
                               [&](const Ref<Device>& each) { return offers_builtin(*each, name); })) {
        fail(CL_INVALID_VALUE, "none of the devices has a built-in kernel called " + name);
      }
    }
    std::vector<DeviceBuild> builds(count);
    for (cl_uint index = 0; index < count; ++index) {
      std::vector<std::string> offered = names;
      std::erase_if(offered, [&](const std::string& name) { return !offers_builtin(*devices[index], name); });
      if (offered.empty()) continue;
      builds[index] = {.status = CL_BUILD_SUCCESS,
                       .executable = devices[index]->driver().load_builtin(offered)};
    }
    return hand_over(make<Program>(context, Program::Origin::builtin, std::move(devices), std::move(builds)));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t length, cl_int* error) {
  return guarded(error, [&] {
    auto& context = checked<Context>(handle);
    check_il_support(context);
    require(il != nullptr && length != 0, CL_INVALID_VALUE, "il is null or empty");
    return hand_over(make<Program>(context, Program::Origin::il, context.devices(),
                                   std::vector<DeviceBuild>(),
                                   std::string(static_cast<const char*>(il), length)));
  });
}

cl_int clRetainProgram(cl_program program) { return retain_handle<Program>(program); }

cl_int clReleaseProgram(cl_program program) { return release_handle<Program>(program); }

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* device_list, const char* options,
                      Notify notify, void* user_data) {
  return guarded([&] {
    const Ref<Program> program = checked<Program>(handle);
    const auto devices = listed_devices_or(program->devices(), program->context(), count, device_list);
    check_callback(notify, user_data);
    conclude(program, program->build(devices, options), notify, user_data);
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* device_list,
                        const char* options, cl_uint header_count, const cl_program* header_programs,
                        const char** header_names, Notify notify, void* user_data) {
  return guarded([&] {
    const Ref<Program> program = checked<Program>(handle);
    const auto devices = listed_devices_or(program->devices(), program->context(), count, device_list);
    require((header_count != 0) == (header_programs != nullptr) &&
                (header_count != 0) == (header_names != nullptr),
            CL_INVALID_VALUE, "the number of headers disagrees with their lists");
    check_callback(notify, user_data);
    std::vector<SourceFile> headers;
    if (program->origin() == Program::Origin::il) header_count = 0;  // which it ignores
    for (cl_uint index = 0; index < header_count; ++index) {
      const auto& header = checked<Program>(header_programs[index]);
      require(header_names[index] != nullptr, CL_INVALID_VALUE, "a header's name is null");
      require(header.origin() == Program::Origin::source, CL_INVALID_OPERATION, "a header has no source");
      headers.push_back({header_names[index], header.source()});
    }
    conclude(program, program->compile(devices, options ? options : "", std::move(headers)), notify,
             user_data);
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint count, const cl_device_id* device_list,
                         const char* options, cl_uint input_count, const cl_program* input_programs,
                         Notify notify, void* user_data, cl_int* error) {
  // A link that fails still gives a program, which holds the log.
  cl_program result = nullptr;
  const cl_int code = guarded([&] {
    auto& context = checked<Context>(handle);
    Program::Devices devices = listed_devices_or(context.devices(), context, count, device_list);
    require(input_count != 0 && input_programs != nullptr, CL_INVALID_VALUE, "there are no input programs");
    check_callback(notify, user_data);
    std::vector<Ref<Program>> inputs;
    for (cl_program input : std::span(input_programs, input_count))
      inputs.emplace_back(checked<Program>(input));

    const auto program = make<Program>(context, Program::Origin::link, std::move(devices));
    const cl_int outcome = program->link(inputs, options ? options : "");
    require(outcome == CL_SUCCESS || outcome == CL_LINK_PROGRAM_FAILURE, outcome, "the link could not begin");
    result = hand_over(program);
    conclude(program, outcome, notify, user_data);
  });
  if (error) *error = code;
  return result;
}

cl_int clSetProgramReleaseCallback(cl_program handle, Notify, void*) {
  return guarded([&] {
    checked<Program>(handle);
    fail(CL_INVALID_OPERATION, "no device runs destructors of program-scope variables");
  });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint spec_id, size_t size,
                                          const void* value) {
  return guarded([&] {
    auto& program = checked<Program>(handle);
    check_il_support(program.context());
    program.specialize(spec_id, size, value);
  });
}

// Unloading is a hint, and the compiler holds no memory between builds.
cl_int clUnloadCompiler() { return CL_SUCCESS; }

cl_int clUnloadPlatformCompiler(cl_platform_id handle) {
  return guarded([&] { checked<Platform>(handle); });
}
