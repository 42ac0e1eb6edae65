// The one interface through which the runtime and the drivers reach the compiler.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

// Safe to call from several threads. Faults in the user's input come back in a BuildResult.
class Compiler {
 public:
  virtual ~Compiler() = default;

  virtual BuildResult compile(const CompileJob& job) = 0;
  // Gives a library with -create-library, else an executable.
  virtual BuildResult link(std::span<const Module* const> modules, const std::string& options) = 0;

  // Does the named job of a back end on an executable. The request and the reply are archives of that back
  // end's own types (core/back_ends.hpp). Throws std::runtime_error with a reason.
  virtual std::string run_back_end(std::string_view name, const Module& program,
                                   std::string_view request) = 0;
};

// libtandem-compiler.so exports this one function. Its result lives as long as the process.
inline constexpr const char* compiler_symbol = "tandem_compiler";
using CompilerEntry = Compiler*();

}  // namespace tandem
