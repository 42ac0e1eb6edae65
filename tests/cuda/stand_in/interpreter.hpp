// Runs PTX that computes with integers in global memory, one thread after another.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "memory.hpp"

namespace tandem::stand_in {

struct Instruction {
  std::string guard;               // "%p1", "!%p1" or nothing
  std::vector<std::string> parts;  // of the opcode
  std::vector<std::string> operands;
};

using Triplet = std::array<unsigned, 3>;

class Kernel {
 public:
  explicit Kernel(const std::string& text);

  bool is_understood() const;
  size_t parameter_bytes() const { return parameter_bytes_; }
  // By its .reqntid or .maxntid.
  bool allows(const Triplet& block) const;

  // Throws Fault.
  void run(const Triplet& grid, const Triplet& block, std::span<const std::byte> parameter,
           const Memory& memory) const;

 private:
  class Thread;

  std::vector<Instruction> code_;
  std::map<std::string, size_t> labels_;
  size_t parameter_bytes_ = 0;
  Triplet required_block_{};
  unsigned most_threads_ = 1024;
};

}  // namespace tandem::stand_in
