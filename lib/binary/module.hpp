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

// A file that the preprocessor looked for.
struct Inclusion {
  std::string name;        // as it is written
  bool is_angled = false;  // <name> is not looked for beside the file that names it
  uint32_t named_in = 0;   // the number of an earlier inclusion, from 1; or 0 for the source
  std::string text;        // its text_digest; empty if it was not found
};

// What a module was made of, by which a runtime without the compiler finds it.
struct Recipe {
  std::string source;  // its text_digest; empty unless tandem-cc made the module of one file
  std::string options;
  std::vector<Inclusion> inclusions;
};

// A program for one address width. The bitcode is its lasting form; machine code only saves compiling.
struct Module {
  ModuleKind kind = ModuleKind::executable;
  uint32_t address_bits = 64;
  std::string bitcode;  // for a SPIR triple, with builtins unresolved
  std::vector<KernelInfo> kernels;
  uint64_t variable_bytes = 0;  // of the mutable program-scope variables
  std::vector<MachineCode> machine_code;
  std::string compiler;  // the identity of the one that made the machine code; empty if it is unknown
  Recipe recipe;
};

}  // namespace tandem
