// What a driver can ask of the back end `ptx`.
#pragma once

#include "binary/kernel_fields.hpp"
#include "binary/ptx_abi.hpp"

namespace tandem::ptx {

// The reply's `object` is an archive of a ptx::Object.
struct KernelRequest {
  static constexpr const char* name = "ptx.kernel";
  using Reply = cpu::KernelCode;

  KernelInfo kernel;
  std::string target;  // "sm_90"
  cpu::Variant variant;
  std::string dump_folder;  // for the IR after each pass; empty for none
};

// PTX that defines the program-scope variables.
struct DataRequest {
  static constexpr const char* name = "ptx.data";
  using Reply = std::string;

  std::string target;
};

inline void fields(Archive& archive, KernelRequest& request) {
  archive(request.kernel, request.target, request.variant, request.dump_folder);
}

inline void fields(Archive& archive, DataRequest& request) { archive(request.target); }

}  // namespace tandem::ptx
