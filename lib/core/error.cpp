#include "core/error.hpp"

#include <cinttypes>
#include <cstdio>
#include <new>

#include "core/log.hpp"

namespace tandem {

Error::Error(cl_int code, const std::string& reason) : std::runtime_error(reason), code_(code) {}
Error::~Error() = default;

void fail(cl_int code, const char* reason) { throw Error(code, reason); }
void fail(cl_int code, const std::string& reason) { throw Error(code, reason); }

void fail(cl_int code, const char* reason, uint64_t value) {
  char number[24];
  std::snprintf(number, sizeof number, ": 0x%" PRIX64, value);
  throw Error(code, reason + std::string(number));
}

cl_int report_current_exception(const char* where) noexcept {
  const auto report = [where](cl_int code, const char* reason) {
    log(Topic::error, "%s: %s (%d)", where, reason, code);
    return code;
  };
  try {
    throw;
  } catch (const Error& error) {
    return report(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return report(CL_OUT_OF_HOST_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return report(CL_OUT_OF_RESOURCES, "unknown exception");
  }
}

}  // namespace tandem
