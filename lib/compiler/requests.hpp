// What a driver with a back end of its own asks of the compiler: a program in prepared form, as LLVM bitcode.
// docs/drivers.md describes the form. Like each back end's requests.hpp, this needs no LLVM.
#pragma once

#include "binary/archive.hpp"

namespace tandem::prepared {

// Raised with every change to the form that a back end would notice. The compiler refuses any other.
inline constexpr uint32_t version = 1;

struct KernelRequest {
  static constexpr const char* name = "prepared.kernel";
  using Reply = std::string;

  std::string kernel;
  bool keep_lines = false;  // even without -g, instructions have debug locations
  uint32_t form = version;
};

// The program-scope variables that exist once for all kernels.
struct DataRequest {
  static constexpr const char* name = "prepared.data";
  using Reply = std::string;

  uint32_t form = version;
};

inline void fields(Archive& archive, KernelRequest& request) {
  archive(request.kernel, request.keep_lines, request.form);
}

inline void fields(Archive& archive, DataRequest& request) { archive(request.form); }

}  // namespace tandem::prepared
