// Why a kernel cannot become logic.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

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

// Refusals with their lines, one to a line of text.
class Obstacles : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  static void raise_any(const std::vector<Refusal>& refusals) {
    std::string text;
    for (const Refusal& refusal : refusals) {
      if (text.find(refusal.what()) == std::string::npos)
        text += (text.empty() ? "" : "\n") + std::string(refusal.what());
    }
    if (!text.empty()) throw Obstacles(text);
  }
};

}  // namespace tandem::rtl
