// cl_intel_global_variable_access, through which SYCL reaches a device_global.
#include <cstring>

#include "api/enqueue.hpp"
#include "api/extension_functions.hpp"
#include "api/newer_names.hpp"
#include "core/program.hpp"

namespace tandem {
namespace {

// It keeps its program's memory alive.
std::shared_ptr<const HostVariable> find_variable(const Program& program, const Device& device,
                                                  const char* name) {
  require(device.extensions().has("cl_intel_global_variable_access"), CL_INVALID_OPERATION,
          "the device gives no access to a program's variables");
  const std::shared_ptr<Executable> executable = program.executable(device);
  require(executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built for the device");
  require(name != nullptr, CL_INVALID_VALUE, "the name is null");
  const HostVariable* variable = executable->variable(name);
  if (!variable) fail(CL_INVALID_ARG_VALUE, "the program has no variable named " + std::string(name));
  return {executable, variable};
}

struct Transfer {
  HostVariable::Access direction;
  size_t size;
  size_t offset;
  void* data;
};

void submit_transfer(cl_command_queue handle, cl_program program, const char* name, const Transfer& transfer,
                     const Events& events, bool blocking) {
  auto& queue = checked<Queue>(handle);
  const auto variable = find_variable(checked<Program>(program, queue.context()), queue.device(), name);
  require(transfer.data != nullptr, CL_INVALID_VALUE, "ptr is null");
  require(transfer.offset <= variable->size && transfer.size <= variable->size - transfer.offset,
          CL_INVALID_VALUE, "the region reaches past the end of the variable");
  require(variable->access == transfer.direction || variable->access == HostVariable::read_write,
          CL_INVALID_OPERATION, "the variable's HostAccessINTEL forbids it");
  const bool reads = transfer.direction == HostVariable::read;
  const auto copy = [=] {
    void* inside = variable->address + transfer.offset;
    std::memmove(reads ? transfer.data : inside, reads ? inside : transfer.data, transfer.size);
  };
  submit(queue, reads ? CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL : CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL,
         HostCall{copy, {host_span(transfer.data, transfer.size, reads ? Access::overwrite : Access::read)}},
         events, blocking);
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char* name,
                                        cl_bool blocking, size_t size, size_t offset, void* data,
                                        cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    submit_transfer(queue, program, name, {HostVariable::read, size, offset, data}, {wait_count, waits, done},
                    blocking);
  });
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char* name,
                                         cl_bool blocking, size_t size, size_t offset, const void* data,
                                         cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    submit_transfer(queue, program, name, {HostVariable::write, size, offset, const_cast<void*>(data)},
                    {wait_count, waits, done}, blocking);
  });
}

cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program, const char* name,
                                             size_t* size, void** pointer) {
  return guarded([&] {
    const auto variable = find_variable(checked<Program>(program), checked<Device>(device), name);
    require(pointer != nullptr, CL_INVALID_VALUE, "there is no room for the answer");
    *pointer = variable->address;
    if (size) *size = variable->size;
  });
}

}  // namespace

NamedFunctions program_variable_functions() {
  static const NamedFunction functions[] = {TANDEM_NAMED(clEnqueueReadGlobalVariableINTEL),
                                            TANDEM_NAMED(clEnqueueWriteGlobalVariableINTEL),
                                            TANDEM_NAMED(clGetDeviceGlobalVariablePointerINTEL)};
  return functions;
}

}  // namespace tandem
