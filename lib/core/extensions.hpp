// The one registry of extensions and OpenCL C features. It feeds the queries and the compiler's macros.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/opencl.hpp"

namespace tandem {

struct Extensions {
  std::vector<cl_name_version> extensions;
  std::vector<cl_name_version> features;  // of OpenCL C

  bool has(std::string_view name) const;
  // The names that the compiler defines as macros: all but those that only concern the host.
  std::vector<std::string> language_names() const;
};

// The platform's base set and the given names. A name that is not registered counts as a driver's own
// extension, at version 1.0.0.
Extensions offered_extensions(std::span<const std::string> names);

cl_name_version name_version(std::string_view name, cl_version version);

}  // namespace tandem
