// Why a kernel cannot become logic.
#pragma once

#include <stdexcept>
#include <string>

namespace tandem::rtl {

struct SourceLine {
  std::string file;
  unsigned line = 0;

  std::string text() const { return file + ":" + std::to_string(line); }
};

// Code that finds the reason throws it bare; the code that knows the kernel and its line adds them.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  Refusal(const SourceLine& where, const std::string& kernel, const std::string& reason)
      : std::runtime_error(where.text() + ": error: kernel '" + kernel + "' cannot become logic: " + reason) {
  }
};

}  // namespace tandem::rtl
