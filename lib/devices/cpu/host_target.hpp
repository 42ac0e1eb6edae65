// What this machine's processor can run, found without LLVM.
#pragma once

#include "binary/cpu_abi.hpp"

namespace tandem::cpu {

struct Host {
  Target target;           // within TANDEM_CPU_LEVEL
  const char* level = "";  // "avx512", "avx2", "sse", "neon" or "scalar"
  unsigned vector_bytes = 4;
  bool has_fma = false;
  const char* offline_target = "";  // one of tandem-cc's that runs here
  uint32_t vendor_id = 0;           // PCI's
};

const Host& host();

// The host has every feature that the target allows.
bool runs_on_host(const Target& target);

}  // namespace tandem::cpu
