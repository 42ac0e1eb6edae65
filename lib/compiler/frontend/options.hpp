// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "binary/option_words.hpp"

namespace tandem::compiler {

struct Options {
  unsigned language_version = 120;
  std::string cxx_standard;  // as Clang spells it; empty for OpenCL C
  std::vector<std::string> for_clang;
  bool denormals_are_zero = false;
  bool exact_division = false;
  bool optimisation_off = false;
  bool debug = false;
  bool strict_aliasing = false;
  bool warnings_are_errors = false;
  bool create_library = false;
  bool enable_link_options = false;
};

// The linker accepts the compiler's options too. Throws InvalidOptions.
enum class Stage { compile, link };
Options parse_options(std::string_view text, Stage stage);

// As -cl-std spells it: "CL1.2" for 120.
std::string standard_name(unsigned language_version);

}  // namespace tandem::compiler
