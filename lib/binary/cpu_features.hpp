// The instruction set extensions that generated code may use, in LLVM's names. A Target lists each one that
// it allows, and the runtime can test for all of them, so it can tell which code a machine runs.
#pragma once

// clang-format off
#define TANDEM_SSE_FEATURES(X) X("sse2") X("sse3") X("ssse3") X("sse4.1") X("sse4.2") X("popcnt")
#define TANDEM_AVX2_FEATURES(X) X("avx") X("avx2") X("fma") X("f16c") X("bmi") X("bmi2") X("lzcnt") X("movbe")
#define TANDEM_AVX512_FEATURES(X)                                                                       \
  X("avx512f") X("avx512vl") X("avx512bw") X("avx512dq") X("avx512cd") X("avx512vbmi") X("avx512vbmi2") \
  X("avx512vnni") X("avx512bitalg") X("avx512vpopcntdq") X("avx512ifma") X("gfni")

// With the name of each one's bit in AT_HWCAP.
#define TANDEM_ARM_FEATURES(X) X("neon", HWCAP_ARM_NEON) X("vfp4", HWCAP_ARM_VFPv4) X("hwdiv-arm", HWCAP_ARM_IDIVA)
#define TANDEM_AARCH64_FEATURES(X) \
  X("neon", HWCAP_ASIMD) X("lse", HWCAP_ATOMICS) X("fullfp16", HWCAP_ASIMDHP) X("dotprod", HWCAP_ASIMDDP)
// clang-format on

namespace tandem::cpu {

// As the processor of a Target: tune for the one that the compiler runs on.
inline constexpr const char* native_cpu = "native";

inline constexpr const char* x86_64_triple = "x86_64-unknown-linux-gnu";
inline constexpr const char* arm_triple = "armv7-unknown-linux-gnueabihf";
inline constexpr const char* aarch64_triple = "aarch64-unknown-linux-gnu";

}  // namespace tandem::cpu
