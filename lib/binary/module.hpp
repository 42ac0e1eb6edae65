// What a build produces, and what a program binary holds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "binary/cpu_abi.hpp"
#include "binary/kernel_info.hpp"

namespace tandem {

enum class ModuleKind : uint8_t { object, library, executable };

struct NamedCode {
  std::string kernel;
  cpu::KernelCode code;
};

// Code made ahead of time for one processor. A kernel may appear once per variant.
struct MachineCode {
  cpu::Target target;
  std::string data_object;  // defines the program-scope variables; empty without any
  std::vector<NamedCode> kernels;
};

// A program for one address width. The bitcode is its lasting form; machine code only saves compiling.
struct Module {
  ModuleKind kind = ModuleKind::executable;
  uint32_t address_bits = 64;
  std::string bitcode;  // for a SPIR triple, with builtins unresolved
  std::vector<KernelInfo> kernels;
  uint64_t variable_bytes = 0;  // of the mutable program-scope variables
  std::vector<MachineCode> machine_code;
};

}  // namespace tandem
