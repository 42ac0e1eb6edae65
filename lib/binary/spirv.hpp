// A SPIR-V module as a list of instructions: as much as the runtime needs to know without the compiler.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::spirv {

using Id = uint32_t;

// The accessors throw FormatError for an operand that is not there.
struct Instruction {
  spv::Op code = spv::OpNop;
  Id type = 0;    // zero if it has none
  Id result = 0;  // likewise
  std::span<const uint32_t> operands;

  uint32_t word(size_t index) const;
  std::span<const uint32_t> words_from(size_t index) const;
  // The string that starts at an operand. It fills size() / 4 + 1 words.
  std::string_view text(size_t index) const;
};

// Judging by the magic number, in either byte order.
bool is_module(std::string_view bytes);

class Stream {
 public:
  // Checks the header and the lengths of the instructions, and no more. Throws FormatError.
  explicit Stream(std::string_view bytes);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  std::span<const uint32_t> words() const { return words_; }
  std::span<const Instruction> instructions() const { return instructions_; }

 private:
  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;
};

// A module whose specialization constants can be set. A value replaces the default in the module's bytes, so
// it needs no place of its own in a job for the compiler or in a key of the cache.
class Specializable {
 public:
  // Throws FormatError.
  explicit Specializable(std::string bytes);

  const std::string& bytes() const { return bytes_; }
  // In bytes. Zero if no constant has that SpecId.
  size_t size_of(uint32_t spec_id) const;
  void set(uint32_t spec_id, const void* value);

 private:
  struct Constant {
    size_t offset;  // of the instruction
    size_t size;
    bool is_boolean;
  };

  std::string bytes_;
  std::multimap<uint32_t, Constant> constants_;
};

}  // namespace tandem::spirv
