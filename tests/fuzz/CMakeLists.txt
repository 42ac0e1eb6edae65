# tandem_add_fuzzer(NAME SOURCES file... LIBRARIES target... INSTRUMENTED file... SEEDS file...) makes two
# programs of NAME_fuzzer.cpp and SOURCES. Both start from SEEDS and the files in seeds/NAME/.
#   fuzz-NAME    for scripts/fuzz, built only on request. It has its own copy of the INSTRUMENTED sources of the
#                LIBRARIES, with coverage and sanitizers.
#   replay-NAME  runs each seed once, as the test fuzz.NAME.
# Relative paths in SOURCES and INSTRUMENTED start at lib/.

add_library(fuzz-replay OBJECT replay.cpp)

function(tandem_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;INSTRUMENTED;SEEDS")
  foreach(files IN ITEMS arg_SOURCES arg_INSTRUMENTED)
    list(TRANSFORM ${files} PREPEND ${PROJECT_SOURCE_DIR}/lib/ REGEX "^[^/]")
  endforeach()

  file(GLOB stored CONFIGURE_DEPENDS seeds/${name}/*)
  set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds/${name})
  add_custom_target(seeds-${name}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${seeds}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${seeds}
    COMMAND ${CMAKE_COMMAND} -E copy ${stored} ${arg_SEEDS} ${seeds}
    DEPENDS ${arg_SEEDS} VERBATIM)

  # The linter should meet each file once.
  add_library(${name}-fuzzer OBJECT ${name}_fuzzer.cpp)
  add_executable(replay-${name} ${arg_SOURCES})
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}_fuzzer.cpp ${arg_SOURCES} ${arg_INSTRUMENTED})
  set_target_properties(replay-${name} fuzz-${name} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(target IN ITEMS ${name}-fuzzer replay-${name} fuzz-${name})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
    add_dependencies(${target} seeds-${name})
  endforeach()
  target_link_libraries(replay-${name} PRIVATE ${name}-fuzzer fuzz-replay)
  add_test(NAME fuzz.${name} COMMAND replay-${name} ${seeds})

  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz-${name} PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
  target_link_options(fuzz-${name} PRIVATE ${sanitizers})
endfunction()

set(program ${CMAKE_CURRENT_BINARY_DIR}/program.bin)
add_custom_command(OUTPUT ${program}
  COMMAND tandem-cc --target native ${CMAKE_CURRENT_SOURCE_DIR}/program.cl -o ${program}
  DEPENDS tandem-cc tandem-compiler program.cl VERBATIM)
tandem_add_fuzzer(container LIBRARIES tandem-binary SEEDS ${program}
  INSTRUMENTED binary/container.cpp binary/fields.cpp)

add_library(object-seed OBJECT object_seed.c)
target_compile_options(object-seed PRIVATE -fno-sanitize=all)
tandem_add_fuzzer(object LIBRARIES tandem-cpu SEEDS $<TARGET_OBJECTS:object-seed>
  INSTRUMENTED devices/cpu/loaded_object.cpp devices/cpu/relocation.cpp)
add_dependencies(seeds-object object-seed)

tandem_add_fuzzer(options SOURCES compiler/frontend/options.cpp)

set(board board.cpp chip_memory.cpp launch.cpp manifest.cpp protocol.cpp ranges.cpp shell.cpp shell_launch.cpp
  transfers.cpp xml.cpp)
list(TRANSFORM board PREPEND devices/xillybus/)
tandem_add_fuzzer(fpga LIBRARIES tandem-xillybus-board INSTRUMENTED ${board})
target_include_directories(fuzz-fpga PRIVATE $<TARGET_PROPERTY:tandem-xillybus-board,BINARY_DIR>)

get_target_property(reader tandem-spirv SOURCES)
list(TRANSFORM reader PREPEND compiler/spirv/)
get_target_property(modules spirv-modules FILES)
tandem_add_fuzzer(spirv SOURCES compiler/ir/contraction.cpp compiler/ir/program.cpp
  LIBRARIES tandem-spirv tandem-llvm SEEDS ${modules}
  INSTRUMENTED binary/spirv.cpp ${reader})
add_dependencies(seeds-spirv spirv-modules)
