#include "binary/recipe.hpp"

#include <algorithm>

#include "binary/digest.hpp"
#include "binary/files.hpp"
#include "binary/option_words.hpp"

namespace tandem {
namespace {

// These concern the log, a debugger or speed. An option that is not known here counts.
bool is_immaterial(std::string_view word) {
  constexpr const char* whole[] = {"",
                                   "-w",
                                   "-g",
                                   "-gline-tables-only",
                                   "-O0",
                                   "-O1",
                                   "-O2",
                                   "-O3",
                                   "-profiling",
                                   "-cl-opt-disable",
                                   "-cl-kernel-arg-info",
                                   "-cl-no-subgroup-ifp",
                                   "-cl-fp32-correctly-rounded-divide-sqrt"};
  constexpr const char* prefixes[] = {"-W", "-spir-std=", "-cl-nv-", "-cl-intel-"};
  return std::ranges::count(whole, word) != 0 ||
         std::ranges::any_of(prefixes, [word](const char* prefix) { return word.starts_with(prefix); });
}

// With the word after it.
bool is_immaterial_pair(std::string_view word) {
  return word == "-s" || word == "-triple" || word == "-target-triple";
}

}  // namespace

std::string text_digest(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view blanks(" \t\r\n\0", 5);
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r') {
      plain += text[at];
    } else if (text[at + 1] != '\n') {
      // After a backslash, Clang takes "\n\r" for one line end.
      plain += at > 0 && text[at - 1] == '\n' ? '\r' : '\n';
    }
  }
  return digest(plain);
}

BuildOptions::BuildOptions(std::string_view text) {
  constexpr std::string_view standard = "-cl-std=";
  set(std::string(standard), "1.2");
  Words words(text);
  while (const std::optional<std::string> next = words.next()) {
    const std::string& word = *next;
    const char letter = word.size() > 1 && word[0] == '-' ? word[1] : '\0';
    const bool may_be_joined = letter == 'D' || letter == 'U' || letter == 'I';
    if (may_be_joined || word == "-x" || is_immaterial_pair(word)) {
      const std::optional<std::string> value =
          may_be_joined && word.size() > 2 ? word.substr(2) : words.next();
      if (!value) throw InvalidOptions(word + " needs a value");
      if (letter == 'D' || letter == 'U') set_macro(letter, *value);
      if (letter == 'I') folders_.push_back(*value);
      if (letter == 'x' && *value != "cl" && *value != "clc") set(word, *value);
    } else if (word.starts_with("-cl-std=CL") || word.starts_with("-cl-std=cl")) {
      set(std::string(standard), word.substr(standard.size() + 2));
    } else if (!is_immaterial(word)) {
      set(word, "");
    }
  }
}

void BuildOptions::set(const std::string& subject, std::string value) {
  const std::string start = subject + " ";
  const auto place = std::ranges::lower_bound(settings_, start);
  value.insert(0, start);
  if (place != settings_.end() && place->starts_with(start)) {
    *place = std::move(value);
  } else {
    settings_.insert(place, std::move(value));
  }
}

void BuildOptions::set_macro(char action, const std::string& text) {
  const std::string name = text.substr(0, text.find_first_of("=( \t"));
  const bool has_value = text.find('=') != std::string::npos;
  set("-D" + name, action == 'U' ? "" : has_value ? text : text + "=1");
}

// Looks where the compiler would. Adds the file's path to `paths`, which starts with an empty one for the
// source.
std::string BuildOptions::included_text(const Inclusion& inclusion, std::vector<std::string>& paths) const {
  std::vector<std::string> places;
  if (inclusion.name.starts_with('/')) {
    places.emplace_back();
  } else {
    if (!inclusion.is_angled && inclusion.named_in != 0 && inclusion.named_in < paths.size()) {
      const std::string& includer = paths[inclusion.named_in];
      places.push_back(includer.substr(0, includer.rfind('/') + 1));
    }
    for (const std::string& folder : folders_) {
      if (!folder.empty()) places.push_back(folder + "/");
    }
    places.emplace_back();
  }
  std::string& path = paths.emplace_back();
  for (const std::string& place : places) {
    path = place + inclusion.name;
    if (const auto text = read_all(open_for_reading(path))) return text_digest(*text);
  }
  return {};
}

std::string BuildOptions::difference_from(const Recipe& recipe) const {
  if (BuildOptions(recipe.options).settings_ != settings_)
    return "was made with the options '" + recipe.options + "'";
  std::vector<std::string> paths(1);
  for (const Inclusion& inclusion : recipe.inclusions) {
    const std::string text = included_text(inclusion, paths);
    if (text == inclusion.text) continue;
    return text.empty() ? "includes " + inclusion.name + ", which is not found here"
                        : "was not made with this " + paths.back();
  }
  return {};
}

}  // namespace tandem
