#include "compiler/frontend/options.hpp"

#include <algorithm>
#include <optional>

namespace tandem::compiler {
namespace {

struct Switch {
  std::string_view name;
  bool for_clang = false;
  bool Options::* flag = nullptr;
};

constexpr Switch switches[] = {
    {"-cl-single-precision-constant", true},
    {"-cl-denorms-are-zero", false, &Options::denormals_are_zero},
    {"-cl-fp32-correctly-rounded-divide-sqrt", true, &Options::exact_division},
    {"-cl-opt-disable", false, &Options::optimisation_off},
    {"-cl-strict-aliasing", false, &Options::strict_aliasing},
    {"-cl-uniform-work-group-size", true},
    {"-cl-no-subgroup-ifp"},
    {"-cl-mad-enable", true},
    {"-cl-no-signed-zeros", true},
    {"-cl-no-signed-zeroes"},  // as OpenCL 1.2 spells it for the linker
    {"-cl-unsafe-math-optimizations", true},
    {"-cl-finite-math-only", true},
    {"-cl-fast-relaxed-math", true},
    {"-cl-kernel-arg-info"},  // the runtime acts on it
    {"-g", false, &Options::debug},
    {"-w", true},
    {"-Werror", true, &Options::warnings_are_errors},
    {"-create-library", false, &Options::create_library},
    {"-enable-link-options", false, &Options::enable_link_options},
    // Not standard, but widely passed.
    {"-O0", false, &Options::optimisation_off},
    {"-O1"},
    {"-O2"},
    {"-O3"},
    {"-gline-tables-only"},
    {"-profiling"},
};

// Intel's runtime takes these with a value, and programs pass them to any CPU. They change nothing here.
constexpr std::string_view idle_options[] = {"-s", "-triple", "-target-triple"};

unsigned language_version(const std::string& name) {
  for (const unsigned version : {100, 110, 120, 200, 300, 310}) {
    const std::string known = standard_name(version);
    if (name == known || name == "cl" + known.substr(2)) return version;
  }
  throw InvalidOptions(
      "-cl-std takes CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CL3.1, CLC++, CLC++1.0 or CLC++2021, not '" + name +
      "'");
}

// Each version of C++ for OpenCL is built on one of OpenCL C.
void choose_language(const std::string& name, Options& options) {
  const bool is_cxx = name.starts_with("CLC++") || name.starts_with("clc++");
  const std::string version = is_cxx ? name.substr(5) : "C";
  const bool is_known = version.empty() || version == "1.0" || version == "2021";
  options.cxx_standard = is_known ? "CLC++" + version : "";
  options.language_version = !is_known ? language_version(name) : version == "2021" ? 300 : 200;
}

bool is_warning_option(std::string_view word) {
  return word.size() > 2 && word.starts_with("-W") &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-=#", 2) == std::string_view::npos;
}

void parse_option(const std::string& word, Words& rest, Options& options) {
  constexpr std::string_view standard = "-cl-std=";
  if (const Switch* found = std::ranges::find(switches, word, &Switch::name); found != std::end(switches)) {
    if (found->for_clang) options.for_clang.push_back(word);
    if (found->flag) options.*found->flag = true;
  } else if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I")) {
    const std::optional<std::string> value = word.size() > 2 ? word.substr(2) : rest.next();
    if (!value) throw InvalidOptions(word + " needs a value");
    options.for_clang.insert(options.for_clang.end(), {word.substr(0, 2), *value});
  } else if (word.starts_with(standard)) {
    choose_language(word.substr(standard.size()), options);
  } else if (word == "-x") {
    if (const std::optional<std::string> language = rest.next();
        language != "cl" && language != "clc" && language != "clcpp")
      throw InvalidOptions("-x takes only cl or clcpp, and -cl-std chooses the language");
  } else if (std::ranges::find(idle_options, word) != std::end(idle_options)) {
    if (!rest.next()) throw InvalidOptions(word + " needs a value");
  } else if (is_warning_option(word)) {
    options.for_clang.push_back(word);
  } else if (!word.empty() && !word.starts_with("-spir-std=")) {
    throw InvalidOptions("unknown option '" + word + "'");
  }
}

}  // namespace

Options parse_options(std::string_view text, Stage stage) {
  Options options;
  Words words(text);
  while (const std::optional<std::string> word = words.next()) parse_option(*word, words, options);
  if (options.debug)
    options.for_clang.insert(options.for_clang.end(), {"-debug-info-kind=standalone", "-dwarf-version=5"});
  if (options.create_library && stage != Stage::link)
    throw InvalidOptions("-create-library is for the linker");
  if (options.enable_link_options && !options.create_library) {
    throw InvalidOptions("-enable-link-options needs -create-library");
  }
  return options;
}

std::string standard_name(unsigned language_version) {
  return "CL" + std::to_string(language_version / 100) + "." + std::to_string(language_version / 10 % 10);
}

}  // namespace tandem::compiler
