#define SPV_ENABLE_UTILITY_CODE
#include "binary/spirv.hpp"

#include <algorithm>
#include <cstring>

#include "binary/archive.hpp"
#include "binary/spirv_support.hpp"

namespace tandem::spirv {
namespace {

constexpr size_t header_words = 5;
constexpr size_t max_module_bytes = size_t{256} << 20;

void check_version(uint32_t version) {
  const uint32_t major = version >> 16;
  const uint32_t minor = version >> 8 & 0xff;
  if (major == 1 && minor <= last_minor_version) return;
  throw FormatError("the module is SPIR-V " + std::to_string(major) + "." + std::to_string(minor) +
                    ", and only 1.0 to 1." + std::to_string(last_minor_version) + " are supported");
}

Instruction decode_instruction(std::span<const uint32_t> words) {
  Instruction instruction{.code = static_cast<spv::Op>(words[0] & spv::OpCodeMask),
                          .operands = words.subspan(1)};
  const auto take_id = [&] {
    const Id id = instruction.word(0);
    if (id == 0) throw FormatError("a SPIR-V instruction has the id 0");
    instruction.operands = instruction.operands.subspan(1);
    return id;
  };
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.code, &has_result, &has_type);
  for (const unsigned newer : {convert_to_bfloat16, convert_from_bfloat16, arithmetic_fence, round_to_tf32}) {
    if (instruction.code == newer) has_result = has_type = true;
  }
  if (has_type) instruction.type = take_id();
  if (has_result) instruction.result = take_id();
  return instruction;
}

}  // namespace

uint32_t Instruction::word(size_t index) const {
  if (index >= operands.size()) throw FormatError("a SPIR-V instruction lacks an operand");
  return operands[index];
}

std::span<const uint32_t> Instruction::words_from(size_t index) const {
  return operands.subspan(std::min(index, operands.size()));
}

std::string_view Instruction::text(size_t index) const {
  const std::span<const uint32_t> rest = words_from(index);
  const std::string_view letters(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  const size_t end = letters.find('\0');
  if (end == std::string_view::npos) throw FormatError("a string in the SPIR-V module has no end");
  return letters.substr(0, end);
}

bool is_module(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Stream::Stream(std::string_view bytes) {
  if (!is_module(bytes)) throw FormatError("this is not SPIR-V: its magic number is missing");
  if (bytes.size() > max_module_bytes) throw FormatError("the SPIR-V module is larger than 256 MiB");
  if (bytes.size() % sizeof(uint32_t) != 0 || bytes.size() <= header_words * sizeof(uint32_t))
    throw FormatError("the SPIR-V module is cut short");
  words_.resize(bytes.size() / sizeof(uint32_t));
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  if (words_[0] != spv::MagicNumber) throw FormatError("the SPIR-V module is not in the host's byte order");
  check_version(words_[1]);

  for (std::span<const uint32_t> rest = words().subspan(header_words); !rest.empty();) {
    const size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0) throw FormatError("a SPIR-V instruction has the length 0");
    if (length > rest.size()) throw FormatError("the SPIR-V module is cut short");
    instructions_.push_back(decode_instruction(rest.first(length)));
    rest = rest.subspan(length);
  }
}

Specializable::Specializable(std::string bytes) : bytes_(std::move(bytes)) {
  const Stream stream(bytes_);
  std::map<Id, uint32_t> spec_ids;
  std::map<Id, size_t> type_sizes;
  for (const Instruction& each : stream.instructions()) {
    if (each.code == spv::OpDecorate && each.word(1) == spv::DecorationSpecId)
      spec_ids[each.word(0)] = each.word(2);
    if (each.code == spv::OpTypeInt || each.code == spv::OpTypeFloat)
      type_sizes[each.result] = (size_t{each.word(0)} + 7) / 8;

    const bool is_boolean = each.code == spv::OpSpecConstantTrue || each.code == spv::OpSpecConstantFalse;
    if ((!is_boolean && each.code != spv::OpSpecConstant) || !spec_ids.contains(each.result)) continue;
    const size_t size = is_boolean ? 1 : type_sizes[each.type];
    if (!is_boolean && (size == 0 || size > each.operands.size_bytes()))
      throw FormatError("a specialization constant does not have the size of its type");
    const size_t start = each.operands.data() - 3 - stream.words().data();
    constants_.insert({spec_ids[each.result], {start * sizeof(uint32_t), size, is_boolean}});
    if (size != size_of(spec_ids[each.result]))
      throw FormatError("specialization constants of different sizes share a SpecId");
  }
}

size_t Specializable::size_of(uint32_t spec_id) const {
  const auto found = constants_.lower_bound(spec_id);
  return found == constants_.end() || found->first != spec_id ? 0 : found->second.size;
}

// Every supported host is little-endian.
void Specializable::set(uint32_t spec_id, const void* value) {
  for (auto [each, end] = constants_.equal_range(spec_id); each != end; ++each) {
    const Constant& constant = each->second;
    char* instruction = bytes_.data() + constant.offset;
    if (constant.is_boolean) {
      *instruction = *static_cast<const char*>(value) ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
    } else {
      std::memcpy(instruction + 3 * sizeof(uint32_t), value, constant.size);
    }
  }
}

}  // namespace tandem::spirv
