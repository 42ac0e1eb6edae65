// Build options are refused with InvalidOptions, or pass to Clang only what an OpenCL option may ask of it.
#include "compiler/frontend/options.hpp"
#include "fuzz/fuzzer.hpp"

namespace tandem::fuzz {
namespace {

using namespace compiler;

void expect_only_opencl_options(const std::vector<std::string>& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "-D" || word == "-U" || word == "-I") {
      ++i;
      expect(i < words.size(), "a value follows -D, -U and -I");
    } else {
      const bool is_warning = word == "-w" || (word.starts_with("-W") && word.find(',') == std::string::npos);
      expect(is_warning || word.starts_with("-cl-"), "no other option reaches Clang");
    }
  }
}

std::string quoted(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    text += " \"";
    for (const char letter : word) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    text += '"';
  }
  return text;
}

void parse(std::string_view text, Stage stage) {
  Options options;
  try {
    options = parse_options(text, stage);
  } catch (const InvalidOptions&) {
    return;
  }
  // What -g stands for comes last, and is not the user's text.
  static const size_t debug_words = parse_options("-g", Stage::compile).for_clang.size();
  if (options.debug) options.for_clang.resize(options.for_clang.size() - debug_words);
  expect_only_opencl_options(options.for_clang);
  expect(parse_options(quoted(options.for_clang), stage).for_clang == options.for_clang,
         "any word can be quoted");
}

}  // namespace
}  // namespace tandem::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tandem::fuzz;
  for (const Stage stage : {Stage::compile, Stage::link}) parse(as_text(data, size), stage);
  return 0;
}
