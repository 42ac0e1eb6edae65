#include "compiler/spirv/validate.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/refusal.hpp"

namespace tandem::spirv {
namespace {

// Parts of the validator's messages.
constexpr std::string_view tolerated[] = {
    // Clang
    "printf: expected Format",
    "Expected operand to be vector bool",
    // Extensions newer than the validator, or used without being declared
    "Invalid capability operand",
    "requires one of these extensions",
    // Debug information, which we do not read
    "OpenCL.DebugInfo.100",
    "NonSemantic.",
};

}  // namespace

void validate(const Stream& stream) {
  std::string complaint;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR) complaint = message;
      });
  spvtools::ValidatorOptions options;
  options.SetUniversalLimit(spv_validator_limit_max_function_args, UINT16_MAX);
  if (tools.Validate(stream.words().data(), stream.words().size(), options)) return;

  const std::string_view reason = std::string_view(complaint).substr(0, complaint.find('\n'));
  if (std::ranges::any_of(tolerated, [&](std::string_view part) { return reason.find(part) != reason.npos; }))
    return;
  while (complaint.ends_with('\n')) complaint.pop_back();
  refuse("invalid SPIR-V: " + complaint);
}

std::string opcode_name(spv::Op code) {
  const std::string name = spvOpcodeString(code);
  return name == "unknown" ? "opcode " + std::to_string(code) : "Op" + name;
}

}  // namespace tandem::spirv
