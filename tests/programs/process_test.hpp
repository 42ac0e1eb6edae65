// Runs commands in a folder of the test's own, which also holds their kernel cache.
#pragma once

#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"

namespace tandem::test {

class ProcessTest : public ::testing::Test {
 protected:
  // All that the shell command prints, then "failed" unless it succeeds.
  std::string shell(const std::string& command) const;
  // See run_program.cpp. `settings` are assignments to environment variables.
  std::string run_program(const std::string& arguments, const std::string& settings = "") const;

  // Writes a source whose kernel `answer` stores the expression.
  void write_kernel(const std::string& name, const std::string& preamble,
                    const std::string& expression) const;

  // Compiles a source to NAME.spv with Clang. Returns what that prints.
  std::string make_spirv(const std::string& name, const std::string& target = "spirv64") const;

  static size_t count(const std::string& text, const std::string& part);

  ScratchFolder scratch;
};

}  // namespace tandem::test
