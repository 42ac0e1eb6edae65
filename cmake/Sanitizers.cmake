# The sanitizer presets include this. It instruments the runtime and its tests with -fsanitize=${TANDEM_SANITIZE}.
# The compiler is not instrumented. With TANDEM_COMPILER_ASSERTIONS it keeps its assertions and LLVM's inline ones;
# without, it is as in the default preset, so that ccache serves both.

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# ASan must be loaded before any other library. Python frees little at exit.
if(TANDEM_SANITIZE MATCHES address)
  set(TANDEM_SYSTEM_PYTHON /usr/bin/env LD_PRELOAD=${asan_runtime} ASAN_OPTIONS=detect_leaks=0 /usr/bin/python3)
endif()

function(tandem_keep_assertions folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  # Not -O0: the linker would give LLVM itself our slow copies of its inline functions.
  set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -UNDEBUG -O1)
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    tandem_keep_assertions(${child})
  endforeach()
endfunction()

function(tandem_sanitize_runtime)
  cmake_path(GET asan_runtime PARENT_PATH runtime_folder)

  foreach(folder IN ITEMS lib/binary lib/core lib/devices/common lib/devices/cpu lib/devices/basic
                          lib/devices/pthread tests/support tests/runtime)
    get_property(targets DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(type MATCHES "UTILITY|INTERFACE")
        continue()
      endif()
      # The check of function types reads the bytes before a function, which a loaded kernel need not have.
      target_compile_options(${target} PRIVATE
        -fsanitize=${TANDEM_SANITIZE} -fno-sanitize=function -fno-sanitize-recover=all -g1)
      # Shared, since the libraries are linked with --no-undefined.
      target_link_options(${target} PUBLIC
        -fsanitize=${TANDEM_SANITIZE} -shared-libsan LINKER:-rpath,${runtime_folder})
    endforeach()
  endforeach()
endfunction()

cmake_language(DEFER CALL tandem_sanitize_runtime)
if(TANDEM_COMPILER_ASSERTIONS)
  cmake_language(DEFER CALL tandem_keep_assertions ${PROJECT_SOURCE_DIR}/lib/compiler)
endif()
