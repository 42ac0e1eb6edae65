# The sanitizer presets include this. It instruments the runtime and its tests with -fsanitize=${TANDEM_SANITIZE}.
# The compiler is left as in the default preset, so that ccache serves both.

function(tandem_sanitize_runtime)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET runtime PARENT_PATH runtime_folder)

  foreach(folder IN ITEMS lib/binary lib/core lib/devices/cpu lib/devices/basic lib/devices/pthread
                          tests/support tests/runtime)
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
