#include "devices/cpu/host_target.hpp"

#include <sys/auxv.h>

#include <algorithm>

#include "binary/cpu_features.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"

namespace tandem::cpu {
namespace {

void add_feature(Target& target, const char* name, bool present) {
  if (present) target.features += std::string(target.features.empty() ? "+" : ",+") + name;
}

bool has_feature(const Target& target, const std::string& signed_name) {
  return ("," + target.features + ",").find("," + signed_name + ",") != std::string::npos;
}

bool has_features(const Target& target, std::string_view list) {
  return std::ranges::all_of(split(list, ','), [&](const auto& name) { return has_feature(target, name); });
}

#if defined(__x86_64__)

constexpr uint32_t amd_vendor_id = 0x1022;
constexpr uint32_t intel_vendor_id = 0x8086;

const char* highest_level(const Target& target) {
#define LIST(name) "+" name ","
  if (!has_features(target, TANDEM_SSE_FEATURES(LIST))) return "x86-64";
  if (!has_features(target, TANDEM_AVX2_FEATURES(LIST))) return "x86-64-v2";
#undef LIST
  return has_features(target, "+avx512f,+avx512vl,+avx512bw,+avx512dq,+avx512cd") ? "x86-64-v4" : "x86-64-v3";
}

Host detect() {
  const std::string& limit = settings().cpu_level;
  if (!limit.empty() && limit != "sse" && limit != "avx2" && limit != "avx512") {
    log(Topic::warning, "TANDEM_CPU_LEVEL is not sse, avx2 or avx512, and is ignored");
  }
  Target target{x86_64_triple, native_cpu, ""};
#define DETECT(name) add_feature(target, name, __builtin_cpu_supports(name));
  TANDEM_SSE_FEATURES(DETECT)
  if (limit != "sse") {
    TANDEM_AVX2_FEATURES(DETECT)
  }
  if (limit != "sse" && limit != "avx2") {
    TANDEM_AVX512_FEATURES(DETECT)
  }
#undef DETECT
  const bool fma = has_feature(target, "+fma");
  const uint32_t vendor = __builtin_cpu_is("amd") ? amd_vendor_id : intel_vendor_id;
  const char* offline = highest_level(target);
  if (has_feature(target, "+avx512f")) return {target, "avx512", 64, fma, offline, vendor};
  if (has_feature(target, "+avx2")) return {target, "avx2", 32, fma, offline, vendor};
  return {target, "sse", 16, fma, offline, vendor};
}

#elif defined(__aarch64__) || defined(__arm__)

constexpr uint32_t arm_vendor_id = 0x13b5;

Host detect() {
  const unsigned long capabilities = getauxval(AT_HWCAP);
#define DETECT(name, bit) add_feature(target, name, (capabilities & (bit)) != 0);
#if defined(__aarch64__)
  Target target{aarch64_triple, "generic", ""};
  TANDEM_AARCH64_FEATURES(DETECT)
  const bool fma = true;
  const char* offline = "cortex-a53";
#else
  Target target{arm_triple, "generic", ""};
  TANDEM_ARM_FEATURES(DETECT)
  const bool fma = has_feature(target, "+vfp4");
  const char* offline = has_features(target, "+vfp4,+hwdiv-arm") ? "cortex-a7" : "cortex-a9";
#endif
#undef DETECT
  if (has_feature(target, "+neon")) return {target, "neon", 16, fma, offline, arm_vendor_id};
  return {target, "scalar", 4, fma, "", arm_vendor_id};
}

#else
#error "The CPU devices run on x86-64, ARMv7 and AArch64."
#endif

}  // namespace

const Host& host() {
  static const Host& detected = *new Host(detect());
  return detected;
}

bool runs_on_host(const Target& target) {
  const Target& own = host().target;
  return target.triple == own.triple && has_features(own, target.features);
}

}  // namespace tandem::cpu
