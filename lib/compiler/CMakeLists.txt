# libtandem-compiler.so holds Clang and LLVM, hidden, so that it cannot clash with another LLVM in the process.

find_program(TANDEM_LLVM_CONFIG llvm-config-22 REQUIRED)
function(tandem_ask_llvm_config result)
  execute_process(COMMAND ${TANDEM_LLVM_CONFIG} ${ARGN}
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  # The target's packages are laid out like the build machine's.
  if(CMAKE_CROSSCOMPILING)
    string(PREPEND answer "${CMAKE_SYSROOT}")
  endif()
  set(${result} ${answer} PARENT_SCOPE)
endfunction()
tandem_ask_llvm_config(llvm_headers --includedir)
tandem_ask_llvm_config(llvm_libraries --libdir)
file(GLOB llvm_archives ${llvm_libraries}/libLLVM*.a)
foreach(name IN ITEMS
    CodeGen Frontend Driver Options Parse Serialization Sema APINotes Edit AnalysisLifetimeSafety Analysis
    ASTMatchers AST Lex Basic Support)
  list(APPEND llvm_archives ${llvm_libraries}/libclang${name}.a)
endforeach()
find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)

add_library(tandem-llvm-headers INTERFACE)
target_include_directories(tandem-llvm-headers SYSTEM INTERFACE ${llvm_headers})
target_include_directories(tandem-llvm-headers INTERFACE ${PROJECT_SOURCE_DIR}/lib)

add_library(tandem-llvm INTERFACE)
target_link_libraries(tandem-llvm INTERFACE
  tandem-llvm-headers "$<LINK_GROUP:RESCAN,${llvm_archives}>" ZLIB::ZLIB PkgConfig::ZSTD Threads::Threads)

# All that works on LLVM IR, which the plugin for opt shares. Each layer adds its sources.
add_library(tandem-ir OBJECT prepare.cpp targets.cpp)
target_link_libraries(tandem-ir PUBLIC tandem-llvm-headers)

add_library(tandem-compiler MODULE
  frontend/added_kernels.cpp
  frontend/ast_repairs.cpp
  frontend/build.cpp
  frontend/clang_header.cpp
  frontend/constant_addresses.cpp
  frontend/extension_builtins.cpp
  frontend/function_pointers.cpp
  frontend/host_variables.cpp
  frontend/idioms.cpp
  frontend/inclusions.cpp
  frontend/ir_repairs.cpp
  frontend/kernel_info.cpp
  frontend/kernel_limits.cpp
  frontend/limits.cpp
  frontend/link_checks.cpp
  frontend/options.cpp
  frontend/overloads.cpp
  frontend/source_files.cpp
  frontend/translate.cpp
  library.cpp
  link_hooks.cpp
  room.cpp
  session.cpp
)
set(clang_header ${llvm_libraries}/clang/22/include/opencl-c-base.h)
set_source_files_properties(frontend/clang_header.cpp PROPERTIES
  COMPILE_DEFINITIONS TANDEM_CLANG_HEADER="${clang_header}" OBJECT_DEPENDS ${clang_header})

foreach(part IN ITEMS ir analysis passes builtins cpu ptx rtl spirv)
  add_subdirectory(${part})
endforeach()

target_link_libraries(tandem-compiler PRIVATE
  tandem-ir tandem-builtins tandem-rtl tandem-spirv tandem-binary tandem-llvm)
# Parsing these takes most of a build that has no ccache.
foreach(part IN ITEMS tandem-ir tandem-builtins tandem-rtl tandem-spirv)
  target_precompile_headers(${part} PRIVATE
    <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
    <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PatternMatch.h> <algorithm> <map> <span>)
endforeach()
# The cache knows the compiler by its build ID.
target_link_options(tandem-compiler PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--build-id LINKER:-z,nodelete
  LINKER:--wrap=__cxa_atexit LINKER:--wrap=_ZN5clang22isStackNearlyExhaustedEv)
# Packed relocations load faster, but need glibc 2.36.
include(CheckSymbolExists)
check_symbol_exists(DT_RELR elf.h TANDEM_HAS_RELR)
target_link_options(tandem-compiler PRIVATE $<$<BOOL:${TANDEM_HAS_RELR}>:LINKER:-z,pack-relative-relocs>)
# The mangled names of operator new and new[] end in the code of size_t.
set(size_code $<IF:$<EQUAL:${CMAKE_SIZEOF_VOID_P},8>,m,j>)
target_link_options(tandem-compiler PRIVATE LINKER:--wrap=_Znw${size_code} LINKER:--wrap=_Zna${size_code})
set_source_files_properties(link_hooks.cpp PROPERTIES COMPILE_DEFINITIONS TANDEM_SIZE_CODE="${size_code}")
set_target_properties(tandem-compiler PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${TANDEM_MODULE_OUTPUT_DIRECTORY}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS tandem-compiler LIBRARY DESTINATION ${TANDEM_MODULE_INSTALL_DIRECTORY} COMPONENT compiler)

# Runs the passes by name: opt-22 -load-pass-plugin=libtandem-passes.so -passes=tandem-guard-division
if(TANDEM_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_library(tandem-passes MODULE plugin.cpp)
  target_link_libraries(tandem-passes PRIVATE tandem-ir tandem-builtins)
endif()
