# A Zedboard with Xillinux 2.0, which has glibc 2.23. zig brings that version's symbols, and links libc++ in.
# CMAKE_SYSROOT holds the other libraries. It must have no C library's headers, which would hide zig's.

set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(multiarch arm-linux-gnueabihf)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

find_program(TANDEM_ZIG zig REQUIRED)
set(CMAKE_C_COMPILER ${TANDEM_ZIG} cc)
set(CMAKE_CXX_COMPILER ${TANDEM_ZIG} c++)

# zig compiles libc++ anew for each set of flags that it links with. So all links share these, and CMake's
# checks do not link. Thumb code is smaller; kernels are ARM code all the same.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_COMPILER_TARGET ${multiarch}.2.23)
  set(CMAKE_${language}_FLAGS_INIT
    "-mcpu=cortex_a9+neon+thumb_mode -fPIC -g0 -fno-sanitize=undefined -fomit-frame-pointer \
-ffunction-sections -fdata-sections")
  set(CMAKE_${language}_FLAGS_MINSIZEREL "-Oz -DNDEBUG" CACHE STRING "")
  set(CMAKE_${language}_STANDARD_INCLUDE_DIRECTORIES
    ${CMAKE_SYSROOT}/usr/include ${CMAKE_SYSROOT}/usr/include/${multiarch})
endforeach()
# The runtime that zig compiles as it links has assembly that is not valid Thumb. The sysroot's libraries
# want a newer glibc, but the board has its own.
foreach(kind IN ITEMS EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-mcpu=cortex_a9+neon -Wl,--allow-shlib-undefined,--hash-style=gnu")
endforeach()

# For libtandem.so. With a libc++ of its own, it could not share C++ with a driver in another file.
set(TANDEM_RUNTIME_FLAGS -flto -fno-sized-deallocation -fmerge-all-constants "SHELL:-Xclang -fmerge-functions"
  -fassume-nothrow-exception-dtor)
set(TANDEM_RUNTIME_LINK_FLAGS -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/xillinux.map)
set(TANDEM_C_LIBRARY_SOURCES ${CMAKE_CURRENT_LIST_DIR}/xillinux_glibc.cpp)
set(TANDEM_STATIC_PAPI ON CACHE BOOL "")
