// What a driver can ask of the back end `cpu`. The replies' types are stored in program binaries.
#pragma once

#include "binary/kernel_fields.hpp"

namespace tandem::cpu {

struct KernelRequest {
  static constexpr const char* name = "cpu.kernel";
  using Reply = KernelCode;

  KernelInfo kernel;
  Target target;
  Variant variant;
  bool vectorize = true;
  bool explain = false;     // the report is wanted, so source lines are kept
  std::string dump_folder;  // for the IR after each pass; empty for none
  std::string tactics{};    // see tactics_abi.hpp
};

// An ELF object that defines the program-scope variables.
struct DataRequest {
  static constexpr const char* name = "cpu.data";
  using Reply = std::string;

  Target target;
};

// The processors that code can be made for ahead of time. The program does not matter.
struct TargetsRequest {
  static constexpr const char* name = "cpu.targets";
  using Reply = std::vector<Target>;
};

inline void fields(Archive& archive, KernelRequest& request) {
  archive(request.kernel, request.target, request.variant, request.vectorize, request.explain,
          request.dump_folder, request.tactics);
}

inline void fields(Archive& archive, DataRequest& request) { archive(request.target); }

inline void fields(Archive&, TargetsRequest&) {}

}  // namespace tandem::cpu
