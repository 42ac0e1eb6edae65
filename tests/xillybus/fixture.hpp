// Helpers for tests that reach a simulated board through the OpenCL API.
#pragma once

#include <cstdint>
#include <numeric>
#include <random>

#include "support/opencl_test.hpp"

namespace tandem::test {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<cl_uint>;

inline constexpr size_t chip_bytes = size_t{256} << 10;
inline constexpr size_t chip_words = chip_bytes / 4;

template <class T = cl_uint>
std::vector<T> random_values(size_t count, unsigned seed) {
  std::minstd_rand random(seed + 1);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() * 2654435761U >> 3);
  return values;
}

inline Words doubled(Words words) {
  for (cl_uint& word : words) word += word;
  return words;
}

inline cl_ulong cycles_of(cl_event event) {
  constexpr cl_event_info event_device_cycles = 0x7E00;
  check(clWaitForEvents(1, &event));
  return info<cl_ulong>(clGetEventInfo, event, event_device_cycles);
}

class BoardTest : public OpenClTest {
 protected:
  Kernel builtin(const char* name, cl_device_id on = nullptr) {
    if (!on) on = device;
    const Program program = create(clCreateProgramWithBuiltInKernels, context, 1, &on, name);
    return make_kernel(program, name);
  }

  template <class T>
  Event write(cl_mem buffer, const std::vector<T>& values, size_t offset = 0) {
    Event event;
    check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, values.size() * sizeof(T), values.data(), 0,
                               nullptr, event.address()));
    return event;
  }

  template <class T>
  Event read(cl_mem buffer, std::vector<T>& values, size_t offset = 0) {
    Event event;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, values.size() * sizeof(T), values.data(), 0,
                              nullptr, event.address()));
    return event;
  }

  Buffer part_of(cl_mem buffer, size_t offset, size_t bytes) {
    const cl_buffer_region region{offset, bytes};
    return create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  // The error that a launch is refused with, or else the status that it ends with.
  cl_int launch_status(cl_kernel kernel, const Range& range) {
    const Queue own = make_queue();
    Event event;
    const size_t* offset = range.offset.empty() ? nullptr : range.offset.data();
    const cl_int refusal = clEnqueueNDRangeKernel(own, kernel, range.global.size(), offset,
                                                  range.global.data(), nullptr, 0, nullptr, event.address());
    if (refusal) return refusal;
    clWaitForEvents(1, event.address());
    return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }
};

}  // namespace tandem::test
