#include "programs/program_test.hpp"

namespace tandem::test {

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

std::string ProgramTest::answering(const std::string& expression) {
  return "kernel void answer(global int* out) { *out = " + expression + "; }\n";
}

int ProgramTest::answer(cl_program program, cl_command_queue on) {
  const Kernel kernel = make_kernel(program, "answer");
  const Buffer out = upload<int>({-999});
  set_arguments(kernel, out);
  enqueue(kernel, {{1}}, {}, on);
  return download<int>(out, on).front();
}

Program ProgramTest::from_source(const std::string& source) {
  const char* text = source.c_str();
  return create(clCreateProgramWithSource, context, 1, &text, nullptr);
}

Program ProgramTest::compiled(const std::string& source, const std::string& options) {
  Program program = from_source(source);
  check(clCompileProgram(program, 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr));
  return program;
}

Program ProgramTest::linked(const std::vector<cl_program>& inputs, const std::string& options) {
  return create(clLinkProgram, context, 1, &device, options.c_str(), inputs.size(), inputs.data(), nullptr,
                nullptr);
}

Program ProgramTest::from_binary(const std::string& binary) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  return create(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, nullptr);
}

std::string ProgramTest::binary_of(cl_program program) {
  std::vector<size_t> sizes(devices.size());
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t), sizes.data(),
                         nullptr));
  std::string binary(sizes.front(), '\0');
  std::vector<char*> places(devices.size());
  places.front() = binary.data();
  check(
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr));
  return binary;
}

cl_int ProgramTest::build_code(cl_program program, const std::string& options) {
  return clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
}

std::string ProgramTest::log_of(cl_program program) {
  return info_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

std::string ProgramTest::failure(const std::string& source, const std::string& options, cl_int code) {
  const Program program = from_source(source);
  EXPECT_EQ(build_code(program, options), code) << source << options;
  return log_of(program);
}

cl_build_status ProgramTest::status_of(cl_program program, cl_device_id on) {
  return info<cl_build_status>(clGetProgramBuildInfo, program, on ? on : device, CL_PROGRAM_BUILD_STATUS);
}

cl_program_binary_type ProgramTest::type_of(cl_program program) {
  return info<cl_program_binary_type>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
}

}  // namespace tandem::test
