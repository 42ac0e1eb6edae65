#include "api/kernel_arguments.hpp"

#include <cstring>

#include "api/device_queue.hpp"
#include "api/newer_names.hpp"
#include "api/platform.hpp"
#include "binary/special_kernels.hpp"
#include "core/sampler.hpp"

namespace tandem {
namespace {

const ArgumentInfo& argument_at(const Kernel& kernel, cl_uint index) {
  require(index < kernel.info().arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has fewer arguments");
  return kernel.info().arguments[index];
}

void check_size(const ArgumentInfo& argument, size_t given, size_t expected) {
  if (given == expected) return;
  fail(CL_INVALID_ARG_SIZE, "argument " + argument.name + " takes " + std::to_string(expected) +
                                " bytes, not " + std::to_string(given));
}

template <class ClHandle>
ClHandle handle_at(const ArgumentInfo& argument, size_t size, const void* value) {
  check_size(argument, size, sizeof(void*));
  ClHandle handle = nullptr;
  if (value) std::memcpy(static_cast<void*>(&handle), value, sizeof(void*));
  return handle;
}

Memory& memory_argument(const Kernel& kernel, cl_mem handle) {
  auto& memory = checked<Memory>(handle);
  require(&memory.context() == &kernel.context(), CL_INVALID_MEM_OBJECT, "it belongs to another context");
  return memory;
}

cl_mem_object_type image_type(std::string_view type_name) {
  if (type_name.starts_with("image1d_buffer")) return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (type_name.starts_with("image1d_array")) return CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if (type_name.starts_with("image1d_")) return CL_MEM_OBJECT_IMAGE1D;
  if (type_name.starts_with("image2d_array")) return CL_MEM_OBJECT_IMAGE2D_ARRAY;
  if (type_name.starts_with("image2d_")) return CL_MEM_OBJECT_IMAGE2D;
  if (type_name.starts_with("image3d_")) return CL_MEM_OBJECT_IMAGE3D;
  return 0;  // a typedef
}

void check_image(const ArgumentInfo& argument, const Memory& image) {
  const cl_mem_object_type type = image_type(argument.type_name);
  require(type ? image.type() == type : image.is_image(), CL_INVALID_MEM_OBJECT,
          "the memory object is not an image of the argument's type");
  require(!(argument.access == ImageAccess::read_only && (image.flags() & CL_MEM_WRITE_ONLY)) &&
              !(argument.access == ImageAccess::write_only && (image.flags() & CL_MEM_READ_ONLY)),
          CL_INVALID_ARG_VALUE, "the image's flags forbid the access that the kernel declares");
}

void require_svm_in(const Context& context) {
  require(context.any_device([](const DeviceTraits& traits) { return traits.svm != 0; }),
          CL_INVALID_OPERATION, "no device of the context has shared virtual memory");
}

// Zero for a switch.
size_t bytes_per_pointer(cl_kernel_exec_info name) {
  switch (name) {
#ifndef TANDEM_SMALL
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: return sizeof(cl_ulong);
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
#endif
    case CL_KERNEL_EXEC_INFO_SVM_PTRS: return sizeof(void*);
#ifndef TANDEM_SMALL
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS_KHR:
#endif
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM: return 0;
    default: fail(CL_INVALID_VALUE, "unknown kind of execution information", name);
  }
}

}  // namespace

void set_argument(Kernel& kernel, cl_uint index, size_t size, const void* value) {
  const ArgumentInfo& argument = argument_at(kernel, index);
  switch (argument.kind) {
    case ArgumentKind::value:
      require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null");
      check_size(argument, size, argument.size);
      if (is_full_build && is_device_queue(argument)) {
        auto& queue =
            checked<DeviceQueue>(handle_at<cl_command_queue>(argument, size, value), CL_INVALID_DEVICE_QUEUE);
        require(queue.context.get() == &kernel.context(), CL_INVALID_DEVICE_QUEUE,
                "it belongs to another context");
      }
      return kernel.set_bytes(index, {static_cast<const std::byte*>(value), size});
    case ArgumentKind::local_pointer:
      require(value == nullptr, CL_INVALID_ARG_VALUE, "a local argument takes a size and no value");
      require(size > 0 || platform_version() >= CL_MAKE_VERSION(3, 1, 0), CL_INVALID_ARG_SIZE,
              "before OpenCL 3.1, a local argument needs at least one byte");
      return kernel.set_local(index, size);
    case ArgumentKind::global_pointer:
    case ArgumentKind::constant_pointer: {
      auto* handle = handle_at<cl_mem>(argument, size, value);
      Memory* buffer = handle ? &memory_argument(kernel, handle) : nullptr;
      if (is_full_build && is_pipe(argument)) {
        require(buffer && buffer->is_pipe(), CL_INVALID_MEM_OBJECT, "the argument takes a pipe");
      } else {
        require(!buffer || buffer->is_buffer(), CL_INVALID_MEM_OBJECT, "the argument takes a buffer");
      }
      return kernel.set_memory(index, buffer);
    }
    case ArgumentKind::image: {
      require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null");
      Memory& image = memory_argument(kernel, handle_at<cl_mem>(argument, size, value));
      check_image(argument, image);
      return kernel.set_memory(index, &image);
    }
    case ArgumentKind::sampler: {
      const auto& sampler = checked<Sampler>(handle_at<cl_sampler>(argument, size, value));
      require(&sampler.context() == &kernel.context(), CL_INVALID_SAMPLER, "it belongs to another context");
      const uint32_t bits = sampler.bits();
      return kernel.set_bytes(index, std::as_bytes(std::span(&bits, 1)));
    }
  }
}

void set_pointer_argument(Kernel& kernel, cl_uint index, const void* pointer, cl_int code) {
  require_svm_in(kernel.context());
  const ArgumentInfo& argument = argument_at(kernel, index);
  const bool is_pointer =
      argument.kind == ArgumentKind::global_pointer || argument.kind == ArgumentKind::constant_pointer;
  require(is_pointer && !(is_full_build && is_pipe(argument)), code,
          "the argument is not a global or constant pointer");
  kernel.set_svm_pointer(index, pointer);
}

// A kernel reaches all of the process's memory without being told.
void set_exec_info(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  require_svm_in(kernel.context());
  const size_t pointer_bytes = bytes_per_pointer(name);
  if (pointer_bytes) {
    require(size % pointer_bytes == 0 && (value || size == 0), CL_INVALID_VALUE,
            "the value is not a list of pointers");
  } else {
    require(size == sizeof(cl_bool) && value, CL_INVALID_VALUE, "the value is not a cl_bool");
  }
#ifndef TANDEM_SMALL
  if (pointer_bytes ? size > 0 : *static_cast<const cl_bool*>(value) != CL_FALSE)
    kernel.context().has_indirect_access = true;
#endif
}

}  // namespace tandem

using namespace tandem;

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return guarded([&] { set_argument(checked<Kernel>(kernel), index, size, value); });
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return guarded([&] { set_pointer_argument(checked<Kernel>(kernel), index, pointer); });
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  return guarded([&] { set_exec_info(checked<Kernel>(kernel), name, size, value); });
}
