// zig's support library brings routines of its own under the C library's names, and the linker prefers them.
// Its fma is wrong and its memcpy moves single bytes. These definitions come first, and jump to glibc's.

// clang-format off
#define FROM_GLIBC(name)                                    \
  asm(".symver glibc_" #name ", " #name "@GLIBC_2.4\n"      \
      ".pushsection .text." #name ", \"ax\", %progbits\n"   \
      ".arm\n"                                              \
      ".balign 4\n"                                         \
      ".globl " #name "\n"                                  \
      ".hidden " #name "\n"                                 \
      ".type " #name ", %function\n"                        \
      #name ": b glibc_" #name "\n"                         \
      ".popsection");
#define MATH(name) FROM_GLIBC(name) FROM_GLIBC(name##f)

FROM_GLIBC(memcpy) FROM_GLIBC(memmove) FROM_GLIBC(memset) FROM_GLIBC(memcmp) FROM_GLIBC(bcmp)
MATH(ceil) MATH(cos) MATH(exp) MATH(exp2) MATH(floor) MATH(fma) MATH(fmax) MATH(fmin) MATH(fmod) MATH(log)
MATH(log10) MATH(log2) MATH(round) MATH(sin) MATH(sincos) MATH(sqrt) MATH(tan) MATH(trunc)
    // clang-format on
