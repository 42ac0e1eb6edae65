// What a SPIR-V module says about its ids, ahead of their definitions.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "binary/spirv.hpp"

namespace tandem::spirv {

// The name and the decorations of an id, as far as they bear on the code.
struct Notes {
  std::string_view name;
  std::string_view link_name;
  std::optional<uint32_t> linkage;
  std::optional<uint32_t> built_in;
  std::optional<uint32_t> rounding;
  std::optional<uint32_t> host_access;
  std::string_view host_name;
  uint32_t alignment = 0;
  Id alignment_id = 0;
  uint32_t fast_math = 0;
  bool is_packed = false;
  bool is_constant = false;
  bool is_volatile = false;
  bool is_restrict = false;
  bool is_never_written = false;
  bool is_by_value = false;
  bool saturates = false;
  bool has_no_signed_wrap = false;
  bool has_no_unsigned_wrap = false;
};

struct EntryPoint {
  Id function;
  std::string_view name;
};

// Debug information and the like, whose instructions are skipped.
bool is_only_informative(std::string_view instruction_set);

// It refers to the module's words.
class Annotations {
 public:
  // False for an instruction of another kind.
  bool take(const Instruction& instruction);

  const Notes& about(Id id) const;
  // Of an OpString, or the name of an imported instruction set. Empty for any other id.
  std::string_view text(Id id) const;
  // The rest of the first OpString that starts so.
  std::optional<std::string_view> text_after(std::string_view start) const;
  std::span<const Instruction> execution_modes(Id function) const;

  std::vector<EntryPoint> entry_points;

 private:
  void decorate(Id target, const Instruction& decoration);

  std::unordered_map<Id, Notes> notes_;
  std::unordered_map<Id, std::string_view> texts_;
  std::map<std::string_view, Id> ids_of_texts_;
  std::unordered_map<Id, std::vector<Instruction>> modes_;
  std::unordered_map<Id, std::vector<Instruction>> decorations_;  // for ids that turn out to be groups
};

}  // namespace tandem::spirv
