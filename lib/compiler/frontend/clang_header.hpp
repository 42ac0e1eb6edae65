// Clang's opencl-c-base.h, so that no Clang need be installed. Its builtins are declared on demand.
#pragma once

extern "C" const char tandem_clang_header[];
