#include "programs.hpp"

#include <dlfcn.h>

#include <cstring>

#include "compiler/requests.hpp"
#include "core/back_ends.hpp"

namespace example {
namespace {

using namespace tandem;

Code translate(const Module& module, const std::string& kernel) {
  void* library = dlopen("libexample-back-end.so", RTLD_LAZY | RTLD_LOCAL);
  void* back_end = library ? dlsym(library, "example_translate") : nullptr;
  if (!back_end) throw std::runtime_error(dlerror());
  Code code;
  const std::string bitcode = ask_compiler(module, prepared::KernelRequest{kernel});
  reinterpret_cast<decltype(&example_translate)>(back_end)(bitcode, kernel, code);
  return code;
}

// An address is the number of an argument, above an offset into its buffer.
constexpr unsigned offset_bits = 48;

struct WorkItem {
  const Launch& launch;
  std::span<const Span> memory;
  Size3 id;

  void run(const Code& code, std::vector<uint64_t>& registers) const {
    registers.clear();
    for (const Instruction& instruction : code) {
      const unsigned unused = 64 - instruction.bits;
      registers.push_back(static_cast<int64_t>(result_of(instruction, registers) << unused) >> unused);
    }
  }

  std::byte* place(uint64_t address, size_t bytes) const {
    const uint64_t argument = address >> offset_bits;
    const uint64_t offset = address - (argument << offset_bits);
    require(argument < memory.size() && offset + bytes <= memory[argument].size, CL_OUT_OF_RESOURCES,
            "the kernel ran past the end of a buffer");
    return memory[argument].host + offset;
  }

  uint64_t result_of(const Instruction& instruction, std::span<const uint64_t> registers) const {
    const auto [operation, bits, first, second] = instruction;
    uint64_t value = 0;
    switch (operation) {
      case Operation::constant: return first;
      case Operation::argument:
        if (launch.arguments[first].size == 0) return first << offset_bits;
        std::memcpy(&value, &launch.values[launch.arguments[first].position], bits / 8);
        break;
      case Operation::global_id: return launch.range.offset[first] + id[first];
      case Operation::add: return registers[first] + registers[second];
      case Operation::subtract: return registers[first] - registers[second];
      case Operation::multiply: return registers[first] * registers[second];
      case Operation::mask: return registers[first] & registers[second];
      case Operation::load: std::memcpy(&value, place(registers[first], bits / 8), bits / 8); break;
      case Operation::store:
        std::memcpy(place(registers[first], bits / 8), &registers[second], bits / 8);
        break;
    }
    return value;
  }
};

}  // namespace

Program::Program(const Module& module) : kernels_(module.kernels) {
  for (const KernelInfo& kernel : kernels_) {
    try {
      codes_.push_back(
          cached(module, CodeRequest{kernel.name}, [&] { return translate(module, kernel.name); }));
    } catch (const std::runtime_error& error) {
      fail(CL_BUILD_PROGRAM_FAILURE, "kernel " + kernel.name + ": " + error.what());
    }
  }
}

void Program::run(const Launch& launch, std::span<const Span> memory) const {
  const auto [width, height, depth] = launch.range.global;
  std::vector<uint64_t> registers;
  for (size_t item = 0; item < width * height * depth; ++item) {
    const Size3 id{item % width, item / width % height, item / width / height};
    WorkItem{launch, memory, id}.run(codes_[launch.kernel], registers);
  }
}

}  // namespace example
