#include "spirv/spirv_test.hpp"

#include <spirv-tools/libspirv.hpp>

#include "support/scratch_folder.hpp"

namespace tandem::test {

std::string SpirvTest::assemble(const std::string& text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  std::string complaint;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    complaint = message;
  });
  std::vector<uint32_t> words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error(complaint + " in\n" + text);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

std::string SpirvTest::built_module(const std::string& name) { return read_file(BUILT_MODULES "/" + name); }

std::string SpirvTest::answering_module(const Parts& parts) {
  return assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpCapability Int8
    OpCapability Int64
    )" + parts.preamble +
                  R"(
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %answer "answer"
    )" + parts.annotations +
                  R"(
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 0
    %long = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %global_int = OpTypePointer CrossWorkgroup %int
    %answer_type = OpTypeFunction %void %global_int
    %one = OpConstant %int 1
    )" + parts.declarations +
                  R"(
    %answer = OpFunction %void None %answer_type
    %out = OpFunctionParameter %global_int
    %entry = OpLabel
    )" + parts.body +
                  R"(
    OpStore %out %result
    OpReturn
    OpFunctionEnd)");
}

Program SpirvTest::from_il(const std::string& module) {
  return create(clCreateProgramWithIL, context, module.data(), module.size());
}

Program SpirvTest::build_il(const std::string& module, const std::string& options) {
  Program program = from_il(module);
  if (build_code(program, options) != CL_SUCCESS) throw std::runtime_error(log_of(program));
  return program;
}

Program SpirvTest::compile_il(const std::string& module) {
  Program program = from_il(module);
  if (clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error(log_of(program));
  return program;
}

std::string SpirvTest::refusal(const std::string& module) {
  const Program program = from_il(module);
  EXPECT_EQ(build_code(program), CL_BUILD_PROGRAM_FAILURE);
  return log_of(program);
}

}  // namespace tandem::test
