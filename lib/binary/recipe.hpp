// Whether a build would give what tandem-cc has made ahead, told without a compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "binary/module.hpp"

namespace tandem {

// The same for texts that differ only in line endings, a byte order mark, or blanks and NULs at the end.
std::string text_digest(std::string_view text);

// What of a build's options can change a kernel's results.
class BuildOptions {
 public:
  // Throws InvalidOptions.
  explicit BuildOptions(std::string_view text);

  // Empty if these options, and the files that the recipe's source would include under them now, mean
  // what the recipe's did. Otherwise it completes "The module ...".
  std::string difference_from(const Recipe& recipe) const;

 private:
  void set(const std::string& subject, std::string value);
  void set_macro(char action, const std::string& text);
  std::string included_text(const Inclusion& inclusion, std::vector<std::string>& paths) const;

  std::vector<std::string> settings_;  // sorted; "subject value", with the last word on each subject
  std::vector<std::string> folders_;   // of -I, in order
};

}  // namespace tandem
