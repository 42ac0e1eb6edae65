// Failures travel as exceptions that carry the specification's code and a reason.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "core/opencl.hpp"

namespace tandem {

class TANDEM_EXPORT Error : public std::runtime_error {
 public:
  Error(cl_int code, const std::string& reason);
  ~Error() override;
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

[[noreturn]] TANDEM_EXPORT void fail(cl_int code, const char* reason);
[[noreturn]] TANDEM_EXPORT void fail(cl_int code, const std::string& reason);
// Appends the offending value, in hexadecimal as the OpenCL headers spell names and flags.
[[noreturn]] TANDEM_EXPORT void fail(cl_int code, const char* reason, uint64_t value);

inline void require(bool condition, cl_int code, const char* reason) {
  if (!condition) [[unlikely]] {
    fail(code, reason);
  }
}

// For a catch block: the code that stands for the exception. Logs the reason under POCL_DEBUG=err.
TANDEM_EXPORT cl_int report_current_exception(const char* where) noexcept;

}  // namespace tandem
