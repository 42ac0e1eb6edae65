#include "compiler/frontend/clang_header.hpp"

__asm__(
    ".pushsection .rodata\n"
    ".global tandem_clang_header\n"
    ".hidden tandem_clang_header\n"
    "tandem_clang_header:\n"
    ".incbin \"" TANDEM_CLANG_HEADER
    "\"\n"
    ".byte 0\n"
    ".popsection\n");
