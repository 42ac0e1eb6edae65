// cl_khr_command_buffer at revision 0.9.8, whatever revision the installed headers describe.
#pragma once

#include "runtime/helpers.hpp"

namespace tandem::test {

template <class Signature>
Signature* extension_function(const char* name) {
  cl_platform_id platform = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  void* address = clGetExtensionFunctionAddressForPlatform(platform, name);
  if (!address) throw std::runtime_error(std::string("the platform lacks ") + name);
  return reinterpret_cast<Signature*>(address);
}

// Its functions return the error code.
class CommandBuffer {
 public:
  using Handle = cl_command_buffer_khr;

  explicit CommandBuffer(cl_command_queue queue, const cl_properties* properties = nullptr) {
    using Create = Handle(cl_uint, const cl_command_queue*, const cl_properties*, cl_int*);
    handle_ = create(extension_function<Create>("clCreateCommandBufferKHR"), 1, &queue, properties);
  }
  CommandBuffer(const CommandBuffer&) = delete;
  ~CommandBuffer() { release_(handle_); }

  // For the next commands: the sync points that they wait for, and the last one's own.
  std::vector<cl_sync_point_khr> waits;
  cl_sync_point_khr point = 0;

  Handle handle() const { return handle_; }

  cl_int launch(cl_kernel kernel, size_t items, cl_mutable_command_khr* command = nullptr) {
    command_ = command;
    return record<cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*>(
        "clCommandNDRangeKernelKHR", kernel, 1, nullptr, &items, nullptr);
  }
  cl_int fill(cl_mem buffer, int value, size_t count) {
    return record<cl_mem, const void*, size_t, size_t, size_t>("clCommandFillBufferKHR", buffer, &value,
                                                               sizeof value, 0, count * sizeof value);
  }
  cl_int copy(cl_mem from, cl_mem to, size_t bytes) {
    return record<cl_mem, cl_mem, size_t, size_t, size_t>("clCommandCopyBufferKHR", from, to, 0, 0, bytes);
  }
  cl_int barrier() { return record<>("clCommandBarrierWithWaitListKHR"); }
  cl_int finalize() { return extension_function<cl_int(Handle)>("clFinalizeCommandBufferKHR")(handle_); }

  cl_int replay(cl_command_queue on = nullptr, cl_event after = nullptr, cl_event* done = nullptr) {
    using Enqueue = cl_int(cl_uint, cl_command_queue*, Handle, cl_uint, const cl_event*, cl_event*);
    return extension_function<Enqueue>("clEnqueueCommandBufferKHR")(
        on ? 1 : 0, on ? &on : nullptr, handle_, after ? 1 : 0, after ? &after : nullptr, done);
  }

 private:
  template <class... Own>
  cl_int record(const char* name, Own... own) {
    using Record = cl_int(Handle, cl_command_queue, const cl_properties*, Own..., cl_uint,
                          const cl_sync_point_khr*, cl_sync_point_khr*, cl_mutable_command_khr*);
    return extension_function<Record>(name)(handle_, nullptr, nullptr, own..., waits.size(),
                                            waits.empty() ? nullptr : waits.data(), &point,
                                            std::exchange(command_, nullptr));
  }

  cl_int (*release_)(Handle) = extension_function<cl_int(Handle)>("clReleaseCommandBufferKHR");
  Handle handle_;
  cl_mutable_command_khr* command_ = nullptr;  // for the next command's handle
};

}  // namespace tandem::test
