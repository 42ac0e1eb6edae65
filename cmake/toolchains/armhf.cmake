# ARMv7 with NEON, by Clang. CMAKE_SYSROOT holds the target's libraries, those of C and C++ among them.

set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(multiarch arm-linux-gnueabihf)
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-a9 -mthumb")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
