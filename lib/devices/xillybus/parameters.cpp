#include "devices/xillybus/parameters.hpp"

#include <unistd.h>

#include <charconv>

#include "core/settings.hpp"

namespace tandem::xillybus {
namespace {

constexpr int longest_timeout_ms = 86'400'000;

bool parse_timeout(const std::string& text, std::chrono::milliseconds& timeout) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  timeout = std::chrono::milliseconds(count);
  return error == std::errc() && *end == '\0' && count > 0 && count <= longest_timeout_ms;
}

bool apply(Parameters& parameters, const std::string& item) {
  const size_t equals = item.find('=');
  if (equals == std::string::npos || equals + 1 == item.size()) return false;
  const size_t start = item.find_first_not_of(' ');
  const std::string key = item.substr(start, equals - start);
  const std::string value = item.substr(equals + 1);
  if (key == "timeout_ms") return parse_timeout(value, parameters.timeout);
  std::string* text = key == "dir"        ? &parameters.folder
                      : key == "write"    ? &parameters.write_file
                      : key == "read"     ? &parameters.read_file
                      : key == "manifest" ? &parameters.manifest
                                          : nullptr;
  if (text) *text = value;
  return text;
}

}  // namespace

Parameters parse_parameters(const DriverRequest& request) {
  const std::string variable = "POCL_XILLYBUS" + std::to_string(request.instance) + "_PARAMETERS";
  const std::vector<std::string> folders = split(settings().xillybus_folders, ':');
  Parameters parameters;
  if (request.instance < folders.size()) {
    parameters.folder = folders[request.instance];
  } else if (request.instance > 0 && request.parameters.empty()) {
    fail(CL_DEVICE_NOT_FOUND, "a further board needs files of its own: set " + variable +
                                  " to write=FILE,read=FILE, or run tandem-sim with --boards");
  }

  for (const std::string& item : split(request.parameters, ',')) {
    if (apply(parameters, item)) continue;
    fail(CL_DEVICE_NOT_FOUND,
         variable + " has \"" + item +
             "\", but takes a comma-separated list of dir=FOLDER, write=FILE, read=FILE, "
             "manifest=FILE and timeout_ms=COUNT");
  }

  const std::string beside_files = parameters.path("xillybus_manifest.xml");
  if (parameters.manifest.empty() && access(beside_files.c_str(), F_OK) == 0)
    parameters.manifest = beside_files;
  return parameters;
}

}  // namespace tandem::xillybus
