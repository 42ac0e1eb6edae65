#include "compiler/spirv/annotations.hpp"

#include "compiler/spirv/refusal.hpp"

namespace tandem::spirv {
namespace {

constexpr size_t max_decorations = 256;

// HostAccessINTEL, of SPV_INTEL_global_variable_decorations and of SPV_INTEL_global_variable_host_access.
constexpr uint32_t first_host_access = 6147;
constexpr uint32_t host_access = 6188;

template <class Map>
const Map::mapped_type& found_or_empty(const Map& map, Id id) {
  static const typename Map::mapped_type empty{};
  const auto found = map.find(id);
  return found == map.end() ? empty : found->second;
}

}  // namespace

bool is_only_informative(std::string_view instruction_set) {
  return instruction_set.starts_with("NonSemantic.") || instruction_set == "OpenCL.DebugInfo.100" ||
         instruction_set == "DebugInfo" || instruction_set == "SPIRV.debug";
}

bool Annotations::take(const Instruction& instruction) {
  switch (instruction.code) {
    case spv::OpName: notes_[instruction.word(0)].name = instruction.text(1); break;
    case spv::OpString:
    case spv::OpExtInstImport:
      texts_[instruction.result] = instruction.text(0);
      ids_of_texts_[instruction.text(0)] = instruction.result;
      break;
    case spv::OpEntryPoint:
      require(instruction.word(0) == spv::ExecutionModelKernel, "the entry point is a shader, not a kernel");
      entry_points.push_back({instruction.word(1), instruction.text(2)});
      break;
    case spv::OpExecutionMode:
    case spv::OpExecutionModeId: modes_[instruction.word(0)].push_back(instruction); break;
    case spv::OpDecorate:
    case spv::OpDecorateId:
      decorate(instruction.word(0), instruction);
      decorations_[instruction.word(0)].push_back(instruction);
      break;
    case spv::OpGroupDecorate: {
      const std::vector<Instruction>& group = decorations_[instruction.word(0)];
      require(group.size() <= max_decorations, "the group has more than 256 decorations");
      for (const Id target : instruction.words_from(1)) {
        for (const Instruction& decoration : group) decorate(target, decoration);
      }
      break;
    }
    case spv::OpExtInst: return is_only_informative(text(instruction.word(0)));
    // What a module declares matters only where an instruction uses it.
    case spv::OpCapability:
    case spv::OpExtension:
    case spv::OpNop:
    case spv::OpSource:
    case spv::OpSourceContinued:
    case spv::OpSourceExtension:
    case spv::OpModuleProcessed:
    case spv::OpMemberName:
    case spv::OpMemberDecorate:
    case spv::OpDecorationGroup:
    case spv::OpGroupMemberDecorate:
    case spv::OpDecorateString:
    case spv::OpMemberDecorateString:
    case spv::OpAliasDomainDeclINTEL:
    case spv::OpAliasScopeDeclINTEL:
    case spv::OpAliasScopeListDeclINTEL: break;
    default: return false;
  }
  return true;
}

void Annotations::decorate(Id target, const Instruction& decoration) {
  Notes& notes = notes_[target];
  switch (decoration.word(1)) {
    case spv::DecorationLinkageAttributes:
      notes.link_name = decoration.text(2);
      notes.linkage = decoration.word(2 + notes.link_name.size() / 4 + 1);
      break;
    case first_host_access:
    case host_access:
      require(decoration.word(2) <= 3, "there is no such host access");
      // The second version of the extension gives "none" the first number.
      notes.host_access =
          decoration.word(1) == host_access ? (decoration.word(2) + 3) % 4 : decoration.word(2);
      notes.host_name = decoration.text(3);
      break;
    case spv::DecorationBuiltIn: notes.built_in = decoration.word(2); break;
    case spv::DecorationFPRoundingMode: notes.rounding = decoration.word(2); break;
    case spv::DecorationAlignment: notes.alignment = decoration.word(2); break;
    case spv::DecorationAlignmentId: notes.alignment_id = decoration.word(2); break;
    case spv::DecorationFPFastMathMode: notes.fast_math = decoration.word(2); break;
    case spv::DecorationCPacked: notes.is_packed = true; break;
    case spv::DecorationConstant: notes.is_constant = true; break;
    case spv::DecorationVolatile: notes.is_volatile = true; break;
    case spv::DecorationRestrict: notes.is_restrict = true; break;
    case spv::DecorationSaturatedConversion: notes.saturates = true; break;
    case spv::DecorationNoSignedWrap: notes.has_no_signed_wrap = true; break;
    case spv::DecorationNoUnsignedWrap: notes.has_no_unsigned_wrap = true; break;
    case spv::DecorationFuncParamAttr:
      notes.is_by_value |= decoration.word(2) == spv::FunctionParameterAttributeByVal;
      notes.is_restrict |= decoration.word(2) == spv::FunctionParameterAttributeNoAlias;
      notes.is_never_written |= decoration.word(2) == spv::FunctionParameterAttributeNoWrite;
      break;
    default: break;
  }
}

const Notes& Annotations::about(Id id) const { return found_or_empty(notes_, id); }

std::string_view Annotations::text(Id id) const { return found_or_empty(texts_, id); }

std::optional<std::string_view> Annotations::text_after(std::string_view start) const {
  const auto found = ids_of_texts_.lower_bound(start);
  if (found == ids_of_texts_.end() || !found->first.starts_with(start)) return {};
  return found->first.substr(start.size());
}

std::span<const Instruction> Annotations::execution_modes(Id function) const {
  return found_or_empty(modes_, function);
}

}  // namespace tandem::spirv
