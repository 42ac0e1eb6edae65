#include "core/settings.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace tandem {

std::optional<std::string> text_setting(const char* name) {
  // Settings choose code to load, so a set-user-id program must not see them.
  const char* value = secure_getenv(name);
  if (!value) return std::nullopt;
  return value;
}

bool switch_setting(const char* name, bool otherwise) {
  const auto value = text_setting(name);
  return value ? value->starts_with('1') : otherwise;
}

uint64_t number_setting(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const long long number = std::strtoll(text_setting(name).value_or("").c_str(), nullptr, 10);
    if (number > 0) return number;
  }
  return 0;
}

const Settings& settings() {
  // Never destroyed: worker threads may outlive the static destructors.
  static const Settings& values = *new Settings;
  return values;
}

std::optional<std::string> driver_parameters(std::string_view driver, unsigned instance) {
  std::string name = "POCL_";
  for (const unsigned char letter : driver) name += static_cast<char>(std::toupper(letter));
  return text_setting((name + std::to_string(instance) + "_PARAMETERS").c_str());
}

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> items;
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(separator, start), list.size());
    if (end > start) items.emplace_back(list.substr(start, end - start));
    start = end + 1;
  }
  return items;
}

}  // namespace tandem
