#include "compiler/spirv/validate.hpp"

#include <memory>
#include <set>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/annotations.hpp"
#include "compiler/spirv/refusal.hpp"

namespace tandem::spirv {
namespace {

// By the registered number of the generator: the Khronos translator, the linker of SPIRV-Tools, and LLVM.
bool comes_from_llvm(const Stream& stream) {
  const uint32_t generator = stream.words()[2] >> 16;
  return generator == 6 || generator == 17 || generator == 43;
}

// Such producers mix up the types of pointers, leave out declarations and misplace merge blocks, none of
// which blurs what a module means. They also declare capabilities that are newer than the validator.
bool is_usual_for_llvm(spv_result_t fault, std::string_view complaint) {
  return fault != SPV_ERROR_INVALID_BINARY || complaint.starts_with("Invalid capability operand");
}

// The validator disagrees with every producer about debug information, which we do not read.
std::vector<uint32_t> without_debug_information(const Stream& stream) {
  std::set<Id> skipped_sets;
  std::vector<uint32_t> words;
  const uint32_t* uncopied = stream.words().data();
  for (const Instruction& each : stream.instructions()) {
    if (each.code == spv::OpExtInstImport && is_only_informative(each.text(0)))
      skipped_sets.insert(each.result);
    if (each.code != spv::OpExtInst || !skipped_sets.contains(each.word(0))) continue;
    words.insert(words.end(), uncopied, each.operands.data() - 3);  // its opcode, type and result
    uncopied = std::to_address(each.operands.end());
  }
  words.insert(words.end(), uncopied, std::to_address(stream.words().end()));
  return words;
}

}  // namespace

void validate(const Stream& stream) {
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  spvtools::ValidatorOptions options;
  options.SetUniversalLimit(spv_validator_limit_max_function_args, UINT16_MAX);
  const std::vector<uint32_t> words = without_debug_information(stream);
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  const spv_result_t fault = spvValidateWithOptions(context.CContext(), options, &binary, &diagnostic);
  const std::unique_ptr<spv_diagnostic_t, void (*)(spv_diagnostic)> owner(diagnostic, spvDiagnosticDestroy);
  std::string complaint = diagnostic ? diagnostic->error : "";
  if (fault == SPV_SUCCESS || (comes_from_llvm(stream) && is_usual_for_llvm(fault, complaint))) return;
  while (complaint.ends_with('\n')) complaint.pop_back();
  refuse("invalid SPIR-V: " + complaint);
}

std::string opcode_name(spv::Op code) {
  const std::string name = spvOpcodeString(code);
  return name == "unknown" ? "opcode " + std::to_string(code) : "Op" + name;
}

}  // namespace tandem::spirv
