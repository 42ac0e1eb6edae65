// The one interface through which the runtime and the drivers reach the compiler.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "binary/cpu_abi.hpp"
#include "binary/logic.hpp"
#include "binary/module.hpp"

namespace tandem {

// The OpenCL C that a device understands.
struct Dialect {
  uint32_t address_bits = 64;
  uint32_t device_version = 300;        // __OPENCL_VERSION__
  uint32_t language_version = 300;      // the highest that -cl-std may name
  std::vector<std::string> extensions;  // "cl_khr_fp64" and "__opencl_c_fp64" alike
  bool embedded_profile = false;
  uint64_t max_variable_bytes = 0;  // of one program-scope variable
  bool operator==(const Dialect&) const = default;
};

struct SourceFile {
  std::string name;
  std::string text;
};

struct CompileJob {
  SourceFile source;                // OpenCL C, or SPIR-V if it starts with that magic number
  std::vector<SourceFile> headers;  // found before any on disk
  std::string options;
  Dialect dialect;
  ModuleKind kind = ModuleKind::executable;  // an object for clCompileProgram
};

// A path that the preprocessor looked at. A cached result holds while all of them are unchanged.
struct Dependency {
  std::string path;
  std::string state;  // as path_state gives it
};

enum class BuildStatus : uint8_t { success, invalid_options, failure, no_compiler };

struct BuildResult {
  BuildStatus status = BuildStatus::failure;
  std::string log;
  Module module;
  std::vector<Dependency> dependencies;
  std::vector<Inclusion> inclusions;
  bool repeatable = true;  // false when the source reads the clock, through __TIME__ for instance
};

struct KernelJob {
  const Module& module;  // an executable
  const KernelInfo& kernel;
  const cpu::Target& target;
  cpu::Variant variant;
  bool vectorize = true;
  bool explain = false;  // the report is wanted, so source lines are kept
};

// Safe to call from several threads. Faults in the user's input come back in a BuildResult.
// Code generation throws std::runtime_error with a reason.
class Compiler {
 public:
  virtual ~Compiler() = default;

  virtual BuildResult compile(const CompileJob& job) = 0;
  // Gives a library with -create-library, else an executable.
  virtual BuildResult link(std::span<const Module* const> modules, const std::string& options) = 0;

  virtual cpu::KernelCode generate_kernel(const KernelJob& job) = 0;
  // An ELF object that defines the module's mutable program-scope variables.
  virtual std::string generate_data(const Module& module, const cpu::Target& target) = 0;
  // The processors that code can be made for ahead of time.
  virtual std::vector<cpu::Target> cpu_targets() = 0;

  // For the FPGA. Both throw for a kernel that cannot become logic, with its source line and the reason.
  // Kernels with one hash compute the same.
  virtual std::string logic_hash(const Module& module, const KernelInfo& kernel) = 0;
  virtual LogicPipeline generate_logic(const Module& module, const KernelInfo& kernel,
                                       const std::string& verilog_name) = 0;
};

// libtandem-compiler.so exports this one function. Its result lives as long as the process.
inline constexpr const char* compiler_symbol = "tandem_compiler";
using CompilerEntry = Compiler*();

}  // namespace tandem
