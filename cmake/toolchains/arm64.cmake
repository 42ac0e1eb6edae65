# AArch64, by Clang. CMAKE_SYSROOT holds the target's libraries, those of C and C++ among them.

set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(multiarch aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
