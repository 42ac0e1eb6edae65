// Kernels and their queries.
#include "core/kernel.hpp"

#include <cstring>

#include "api/entry.hpp"
#include "api/info.hpp"
#include "binary/special_kernels.hpp"

namespace tandem {
namespace {

Info describe(const Kernel& kernel, cl_kernel_info name) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return Info::text(kernel.info().name);
    case CL_KERNEL_NUM_ARGS: return Info::of<cl_uint>(kernel.info().arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return Info::of<cl_uint>(kernel.user_references());
    case CL_KERNEL_CONTEXT: return Info::of<cl_context>(kernel.context().handle());
    case CL_KERNEL_PROGRAM: return Info::of<cl_program>(kernel.program().handle());
    case CL_KERNEL_ATTRIBUTES: return Info::text(kernel.info().attributes);
    default: fail(CL_INVALID_VALUE, "unknown kernel query", name);
  }
}

cl_kernel_arg_address_qualifier address_qualifier(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::global_pointer:
    case ArgumentKind::image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ArgumentKind::constant_pointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ArgumentKind::local_pointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_qualifier(ImageAccess access) {
  switch (access) {
    case ImageAccess::read_only: return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    case ImageAccess::write_only: return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    case ImageAccess::read_write: return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    default: return CL_KERNEL_ARG_ACCESS_NONE;
  }
}

Info describe(const ArgumentInfo& argument, cl_kernel_arg_info name) {
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return Info::of<cl_kernel_arg_address_qualifier>(address_qualifier(argument.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return Info::of<cl_kernel_arg_access_qualifier>(
          access_qualifier(is_full_build && is_device_queue(argument) ? ImageAccess::none : argument.access));
    case CL_KERNEL_ARG_TYPE_NAME: return Info::text(argument.type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      if (is_full_build && is_pipe(argument))
        return Info::of<cl_kernel_arg_type_qualifier>(CL_KERNEL_ARG_TYPE_PIPE);
      return Info::of<cl_kernel_arg_type_qualifier>((argument.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                                                    (argument.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                                                    (argument.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    case CL_KERNEL_ARG_NAME: return Info::text(argument.name);
    default: fail(CL_INVALID_VALUE, "unknown argument query", name);
  }
}

const Device& device_of(const Kernel& kernel, cl_device_id handle) {
  const Program& program = kernel.program();
  if (!handle && program.devices().size() == 1) return *program.devices().front();
  const auto& device = checked<Device>(handle);
  require(program.has_device(device), CL_INVALID_DEVICE, "the device is not one of the program's");
  return device;
}

const KernelInfo& info_on(const Kernel& kernel, const Device& device) {
  return kernel.program().executable(device) ? *kernel.build_for(device).info : kernel.info();
}

size_t largest_group(const KernelInfo& info, const Device& device) {
  const auto [x, y, z] = info.required_group_size;
  return x ? std::min(size_t{x} * y * z, device.traits().max_group_size)
           : device.driver().limits_of(info).group_size;
}

Info describe(const Kernel& kernel, const Device& device, cl_kernel_work_group_info name) {
  const KernelInfo& info = info_on(kernel, device);
  const auto [x, y, z] = info.required_group_size;
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return Info::of<size_t>(largest_group(info, device));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return Info::of<Size3>({x, y, z});
    case CL_KERNEL_LOCAL_MEM_SIZE: return Info::of<cl_ulong>(kernel.local_bytes(info));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return Info::of<size_t>(
          std::min(std::max<size_t>(device.traits().preferred_group_multiple, info.required_sub_group_size),
                   device.driver().limits_of(info).group_size));
    case CL_KERNEL_PRIVATE_MEM_SIZE: return Info::of<cl_ulong>(info.private_bytes);
    // Zero would promise that no register is spilled, and registers are only assigned at the launch.
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
      return Info::of<cl_ulong>(std::max<uint64_t>(info.private_bytes, device.traits().vector_bytes));
    case CL_KERNEL_GLOBAL_WORK_SIZE:
      require(kernel.program().origin() == Program::Origin::builtin, CL_INVALID_VALUE,
              "only a built-in kernel has a largest global size");
      return Info::of<Size3>({INT32_MAX, 1, 1});
    default: fail(CL_INVALID_VALUE, "unknown work-group query", name);
  }
}

// The product of the one to `most` sizes that a sub-group query is given.
size_t product_of(const void* input, size_t bytes, size_t most) {
  require(input && bytes > 0 && bytes <= most * sizeof(size_t) && bytes % sizeof(size_t) == 0,
          CL_INVALID_VALUE, "input_value does not hold the sizes that the query takes");
  Size3 sizes{1, 1, 1};
  std::memcpy(sizes.data(), input, bytes);
  size_t product = 1;
  for (const size_t size : sizes) {
    require(!__builtin_mul_overflow(product, size, &product), CL_INVALID_VALUE,
            "the local size is too large");
  }
  return product;
}

// Zeros if no row of work-items that the kernel can run with makes that many whole sub-groups.
Size3 group_of_sub_groups(const KernelInfo& info, size_t largest, size_t width, size_t count) {
  if (count == 0 || count > largest / width) return {};
  const size_t items = count * width;
  const auto [x, y, z] = info.required_group_size;
  return x == 0 || (x == items && y * z == 1) ? Size3{items, 1, 1} : Size3{};
}

Info describe_sub_groups(const KernelInfo& info, const Device& device, cl_kernel_sub_group_info name,
                         const void* input, size_t input_bytes, size_t capacity) {
  const size_t largest = largest_group(info, device);
  const size_t width = device.driver().limits_of(info).sub_group_size;
  const auto count_in = [&](size_t items) {
    return Info::of<size_t>(items / width + (items % width ? 1 : 0));
  };
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      product_of(input, input_bytes, 3);
      return Info::of<size_t>(width);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: return count_in(product_of(input, input_bytes, 3));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const Size3 group = group_of_sub_groups(info, largest, width, product_of(input, input_bytes, 1));
      const size_t dimensions =
          capacity < sizeof(size_t) ? 3 : std::min<size_t>(capacity / sizeof(size_t), 3);
      return Info::array<size_t>({group.data(), dimensions});
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return count_in(largest);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return Info::of<size_t>(0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return Info::of<size_t>(info.required_sub_group_size);
    default: fail(CL_INVALID_VALUE, "unknown sub-group query", name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_kernel clCreateKernel(cl_program handle, const char* name, cl_int* error) {
  return guarded(error, [&] {
    auto& program = checked<Program>(handle);
    require(name != nullptr, CL_INVALID_VALUE, "kernel_name is null");
    return hand_over(make<Kernel>(program, name));
  });
}

cl_int clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* kernels, cl_uint* count) {
  return guarded([&] {
    auto& program = checked<Program>(handle);
    const std::shared_ptr<Executable> executable = program.any_executable();
    std::vector<Ref<Kernel>> made;
    for (const KernelInfo& info : listed_kernels(*executable)) {
      try {
        made.push_back(make<Kernel>(program, info.name));
      } catch (const Error& error) {
        if (error.code() != CL_INVALID_KERNEL_DEFINITION) throw;
      }
    }
    if (kernels) {
      require(capacity >= made.size(), CL_INVALID_VALUE, "there is no room for all the kernels");
      for (const Ref<Kernel>& kernel : made) *kernels++ = hand_over(kernel);
    }
    if (count) *count = made.size();
  });
}

cl_kernel clCloneKernel(cl_kernel kernel, cl_int* error) {
  return guarded(error, [&] { return hand_over(checked<Kernel>(kernel).clone()); });
}

cl_int clRetainKernel(cl_kernel kernel) { return retain_handle<Kernel>(kernel); }
cl_int clReleaseKernel(cl_kernel kernel) { return release_handle<Kernel>(kernel); }

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<Kernel>(kernel), name).deliver(capacity, value, size); });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void* value, size_t* size) {
  return guarded([&] {
    const auto& kernel = checked<Kernel>(handle);
    const std::vector<ArgumentInfo>& arguments = kernel.info().arguments;
    require(index < arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has fewer arguments");
    require(kernel.program().offers_argument_info(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "build the program with -cl-kernel-arg-info");
    describe(arguments[index], name).deliver(capacity, value, size);
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                                size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const auto& kernel = checked<Kernel>(handle);
    describe(kernel, device_of(kernel, device), name).deliver(capacity, value, size);
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device_handle, cl_kernel_sub_group_info name,
                               size_t input_bytes, const void* input, size_t capacity, void* value,
                               size_t* size) {
  return guarded([&] {
    const auto& kernel = checked<Kernel>(handle);
    const Device& device = device_of(kernel, device_handle);
    require(device.extensions().has("__opencl_c_subgroups"), CL_INVALID_OPERATION,
            "the device has no sub-groups");
    describe_sub_groups(info_on(kernel, device), device, name, input, input_bytes, capacity)
        .deliver(capacity, value, size);
  });
}
