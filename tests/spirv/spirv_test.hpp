// What the tests of SPIR-V share.
#pragma once

#include "programs/program_test.hpp"

namespace tandem::test {

class SpirvTest : public ProgramTest {
 protected:
  static std::string assemble(const std::string& text);
  // A file that the build has made from one in modules/.
  static std::string built_module(const std::string& name);

  // The parts of a module with the kernel `answer`, which stores %result through its argument %out.
  // The types %void, %bool, %int, %long, %float and %global_int are declared, and the constant %one.
  struct Parts {
    std::string preamble{};
    std::string annotations{};
    std::string declarations{};
    std::string body = "%result = OpCopyObject %int %one";
  };
  static std::string answering_module(const Parts& parts);

  // As if LLVM had made it.
  static std::string signed_by_llvm(std::string module) { return module.replace(10, 1, 1, 43); }

  Program from_il(const std::string& module);
  Program build_il(const std::string& module, const std::string& options = "");
  Program compile_il(const std::string& module);
  // The log of a build that must fail.
  std::string refusal(const std::string& module);
};

}  // namespace tandem::test
