// The words of a build's options.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tandem {

struct InvalidOptions : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Splits as a shell would, except that a macro's value keeps its single quotes: -D LETTER='a'.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  std::optional<std::string> next() {
    while (!text_.empty() && is_one_of(text_.front(), spaces)) text_.remove_prefix(1);
    if (text_.empty()) return {};
    std::string word;
    while (!text_.empty() && !is_one_of(text_.front(), spaces)) {
      const char letter = take();
      if (letter == '"') {
        word += double_quoted();
      } else if (letter == '\'' && text_.find('\'') != std::string_view::npos) {
        const bool in_value = word.find('=') != std::string::npos;
        word += in_value ? "'" + single_quoted() + "'" : single_quoted();
      } else {
        word += letter == '\\' && follows("\"' ") ? take() : letter;
      }
    }
    return word;
  }

 private:
  static constexpr std::string_view spaces = " \t\n\r\f\v";

  static bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  }

  bool follows(std::string_view letters) const { return !text_.empty() && is_one_of(text_.front(), letters); }

  char take() {
    if (text_.empty()) throw InvalidOptions("a quote in the options is never closed");
    const char letter = text_.front();
    text_.remove_prefix(1);
    return letter;
  }

  std::string double_quoted() {
    std::string inside;
    for (char letter = take(); letter != '"'; letter = take()) {
      inside += letter == '\\' && follows("\"\\") ? take() : letter;
    }
    return inside;
  }

  std::string single_quoted() {
    std::string inside;
    for (char letter = take(); letter != '\''; letter = take()) inside += letter;
    return inside;
  }

  std::string_view text_;
};

}  // namespace tandem
