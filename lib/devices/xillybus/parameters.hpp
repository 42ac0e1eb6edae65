// POCL_XILLYBUS<n>_PARAMETERS: where a board's files are, and how long to wait for it.
#pragma once

#include <chrono>
#include <string>

#include "core/driver.hpp"

namespace tandem::xillybus {

struct Parameters {
  std::string folder = "/dev";
  std::string write_file = "xillybus_write_32";
  std::string read_file = "xillybus_read_32";
  std::string manifest;  // a path; empty when the logic is to describe itself
  std::chrono::milliseconds timeout{10'000};

  // Of a device file.
  std::string path(const std::string& name) const {
    return name.starts_with('/') ? name : folder + "/" + name;
  }
};

Parameters parse_parameters(const DriverRequest& request);

}  // namespace tandem::xillybus
