#include "devices/cpu/imports.hpp"

#include "binary/printf_abi.hpp"
#include "devices/common/printf.hpp"

// What LLVM calls where a processor has no instruction.
// clang-format off
#define MATH(X, name) X(name) X(name##f)
#define COMMON_IMPORTS(X)                                                                              \
  X(memcpy) X(memmove) X(memset) X(memcmp)                                                             \
  MATH(X, floor) MATH(X, ceil) MATH(X, trunc) MATH(X, round) MATH(X, rint) MATH(X, nearbyint)          \
  MATH(X, fma) MATH(X, sqrt) MATH(X, fmin) MATH(X, fmax) MATH(X, fmod) MATH(X, ldexp) MATH(X, frexp)   \
  MATH(X, sin) MATH(X, cos) MATH(X, sincos) MATH(X, tan) MATH(X, pow) MATH(X, exp) MATH(X, exp2)       \
  MATH(X, exp10) MATH(X, log) MATH(X, log2) MATH(X, log10) X(__powisf2) X(__powidf2)
#define WIDE_DIVISION(X) X(__divti3) X(__udivti3) X(__modti3) X(__umodti3)
#if defined(__x86_64__)
#define TARGET_IMPORTS(X) WIDE_DIVISION(X) X(__extendhfsf2) X(__truncsfhf2) X(__truncdfhf2)
#elif defined(__arm__)
#define TARGET_IMPORTS(X)                                                                              \
  X(__aeabi_idiv) X(__aeabi_uidiv) X(__aeabi_idivmod) X(__aeabi_uidivmod)                              \
  X(__aeabi_ldivmod) X(__aeabi_uldivmod) X(__aeabi_llsl) X(__aeabi_llsr) X(__aeabi_lasr)               \
  X(__aeabi_l2f) X(__aeabi_ul2f) X(__aeabi_l2d) X(__aeabi_ul2d)                                        \
  X(__aeabi_f2lz) X(__aeabi_f2ulz) X(__aeabi_d2lz) X(__aeabi_d2ulz) X(__gnu_h2f_ieee) X(__gnu_f2h_ieee)
#else
#define TARGET_IMPORTS(X) WIDE_DIVISION(X)
#endif
// clang-format on

// Only their addresses are taken, so they are declared by symbol, whatever their types.
#define DECLARE(name) extern "C" void imported_##name() __asm__(#name);
COMMON_IMPORTS(DECLARE)
TARGET_IMPORTS(DECLARE)

namespace tandem::cpu {

const void* find_import(std::string_view name) {
  struct Import {
    const char* name;
    void (*function)();
  };
#define ENTRY(name) {#name, imported_##name},
  // Kernels always round to nearest, where rint is roundeven, which older C libraries lack.
  static constexpr Import imports[] = {{"roundeven", imported_rint},
                                       {"roundevenf", imported_rintf},
                                       COMMON_IMPORTS(ENTRY) TARGET_IMPORTS(ENTRY)};

  if (name == printf_symbol) return reinterpret_cast<const void*>(kernel_printf);
  for (const Import& each : imports) {
    if (name == each.name) return reinterpret_cast<const void*>(each.function);
  }
  return nullptr;
}

}  // namespace tandem::cpu
