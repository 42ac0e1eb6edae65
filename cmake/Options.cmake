# What a build holds.

include(CMakeDependentOption)

if(CMAKE_CROSSCOMPILING)
  set(is_native OFF)
else()
  set(is_native ON)
endif()
option(TANDEM_COMPILER "Build the compiler, which needs Clang and LLVM" ${is_native})
option(TANDEM_HOST_PROGRAMS "Build host_app, the benchmark and the examples" ON)
cmake_dependent_option(TANDEM_TESTS "Build the tests" ${is_native} "TANDEM_COMPILER;TANDEM_HOST_PROGRAMS" OFF)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)")
  set(usual_targets cortex-a53)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^arm")
  set(usual_targets cortex-a9)
else()
  set(usual_targets x86-64 x86-64-v3)
endif()
set(TANDEM_KERNEL_TARGETS ${usual_targets} CACHE STRING "The processors that Tandem's own kernels are compiled for")

if(TANDEM_COMPILER AND is_native)
  set(TANDEM_CC $<TARGET_FILE:tandem-cc>)
elseif(TANDEM_COMPILER AND NOT EXISTS "${TANDEM_BUILTINS}")
  message(FATAL_ERROR "Name a native build's lib/compiler/builtins/kernel-lib.archive with -DTANDEM_BUILTINS=FILE.")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/TandemKernels.cmake)
