// Small things that the runtime's tests share.
#pragma once

#include <chrono>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "support/opencl_test.hpp"

namespace tandem::test {

template <class T = int>
std::vector<T> ascending(size_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// For what another thread is about to do. The limit only turns a hang into a failure.
template <class Condition>
bool eventually(Condition holds) {
  for (int attempt = 0; attempt < 30'000 && !holds(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return holds();
}

inline Event fill(cl_command_queue queue, cl_mem buffer, int value, size_t first, size_t count,
                  const std::vector<cl_event>& waits = {}) {
  Event event;
  check(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, first * sizeof value, count * sizeof value,
                            waits.size(), waits.empty() ? nullptr : waits.data(), event.address()));
  return event;
}

inline Buffer sub_buffer(cl_mem parent, size_t origin, size_t size, cl_mem_flags flags = 0) {
  const cl_buffer_region region{origin, size};
  return create(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

// Sets a variable for the processes of a test's EXPECT_EXIT, which start afresh.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_(name) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv(name, value.c_str(), 1);
  }
  Setting(const Setting&) = delete;
  ~Setting() { unsetenv(name_); }

 private:
  const char* name_;
};

inline constexpr const char* increment_source =
    "kernel void increment(global int* x) { x[get_global_id(0)] += 1; }";

}  // namespace tandem::test
