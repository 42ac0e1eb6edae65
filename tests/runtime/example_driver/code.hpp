// The example device's machine code, which its back end makes and its driver runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "binary/archive.hpp"

namespace example {

enum class Operation : uint8_t { constant, argument, global_id, add, subtract, multiply, mask, load, store };

// Each has a register of its own for its result, which is cut to `bits` and extended with its sign.
struct Instruction {
  Operation operation = Operation::constant;
  uint32_t bits = 64;
  // The numbers of earlier instructions. For the first three operations, `first` is the number itself.
  uint64_t first = 0;
  uint64_t second = 0;
};

using Code = std::vector<Instruction>;

inline void fields(tandem::Archive& archive, Instruction& instruction) {
  archive.choice(instruction.operation, Operation::store);
  archive(instruction.bits, instruction.first, instruction.second);
}

// The back end's job, for the kernel cache.
struct CodeRequest {
  static constexpr const char* name = "example.code";
  using Reply = Code;

  std::string kernel;
  uint32_t back_end_version = 1;  // raised with each change, so that no old code is found
};

inline void fields(tandem::Archive& archive, CodeRequest& request) {
  archive(request.kernel, request.back_end_version);
}

// In libexample-back-end.so. It takes the kernel in prepared form, and throws std::runtime_error with a
// reason.
extern "C" void example_translate(const std::string& bitcode, const std::string& kernel, Code& code);

}  // namespace example
