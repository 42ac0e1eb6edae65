# tandem_embed_kernels(<target> NAME <identifier> SOURCES <file>... [TARGETS <processor>...]
#                      [INCLUDE_DIRECTORIES <folder>...] [OPTIONS <build option>...] [GENERAL] [GZIP])
#
# Compiles and links the sources with tandem-cc. The target can then include "<identifier>.h", which defines
# the array <identifier>: a binary for clCreateProgramWithBinary. GENERAL is tandem-cc's --general.
# With GZIP the array is compressed.
# TANDEM_CC names the compiler; in a cross build that is the one on the build machine.

cmake_policy(VERSION 3.25)

function(tandem_embed_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GENERAL;GZIP" NAME "SOURCES;TARGETS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: tandem_embed_kernels(<target> NAME <C identifier> SOURCES <file>... ...)")
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT arg_TARGETS)
    message(FATAL_ERROR "A cross build must name the TARGETS of ${arg_NAME}: see tandem-cc --list-targets")
  endif()
  if(NOT TANDEM_CC)
    find_program(TANDEM_CC tandem-cc HINTS ${Tandem_PROGRAM_DIR} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  endif()

  set(sources)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources ${source})
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND arg_OPTIONS -I ${folder})
  endforeach()
  set(flags ${arg_TARGETS})
  list(TRANSFORM flags PREPEND --target=)
  # Each item stays one word when tandem-cc splits the options.
  foreach(word IN LISTS arg_OPTIONS)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" word "${word}")
    list(APPEND flags "--build-options=\"${word}\"")
  endforeach()
  if(arg_GENERAL)
    list(APPEND flags --general)
  endif()

  # A tandem-cc that was built with CMAKE_SKIP_RPATH needs this.
  set(find_libraries --modify "LD_LIBRARY_PATH=path_list_prepend:$<PATH:GET_PARENT_PATH,${TANDEM_CC}>/../lib")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels)
  set(stem ${folder}/${arg_NAME})
  set(write_header ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TandemWriteHeader.cmake)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${stem}.bin ${stem}.h
    COMMAND ${CMAKE_COMMAND} -E env POCL_KERNEL_CACHE=0 POCL_EXTRA_BUILD_FLAGS=
            ${find_libraries}
            ${TANDEM_CC} ${flags} ${sources} --depfile ${stem}.d -o ${stem}.bin
    COMMAND ${CMAKE_COMMAND} -DNAME=${arg_NAME} -DSTEM=${stem} -DGZIP=${arg_GZIP} -P ${write_header}
    DEPENDS ${sources} ${write_header} ${TANDEM_CC} $<TARGET_NAME_IF_EXISTS:tandem-compiler>
    DEPFILE ${stem}.d
    COMMENT "Compiling the kernels of ${arg_NAME}"
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.h)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
