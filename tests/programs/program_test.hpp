// What the tests of programs share.
#pragma once

#include "support/opencl_test.hpp"

namespace tandem::test {

testing::AssertionResult contains(const std::string& text, const std::string& part);

class ProgramTest : public OpenClTest {
 protected:
  // A program whose kernel `answer` stores the expression.
  static std::string answering(const std::string& expression);
  // Runs that kernel once.
  int answer(cl_program program, cl_command_queue on = nullptr);

  Program from_source(const std::string& source);
  Program compiled(const std::string& source, const std::string& options = "");
  Program linked(const std::vector<cl_program>& inputs, const std::string& options = "");
  // For the first device.
  Program from_binary(const std::string& binary);
  std::string binary_of(cl_program program);

  static cl_int build_code(cl_program program, const std::string& options = "");
  std::string log_of(cl_program program);
  // The log of a build that must fail with the code.
  std::string failure(const std::string& source, const std::string& options = "",
                      cl_int code = CL_BUILD_PROGRAM_FAILURE);

  cl_build_status status_of(cl_program program, cl_device_id on = nullptr);
  cl_program_binary_type type_of(cl_program program);
};

}  // namespace tandem::test
