find_program(TANDEM_SPIRV_AS spirv-as REQUIRED)

# The modules are also the seeds of the reader's fuzzer.
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/modules)
set(modules "")
function(tandem_make_module name source)
  add_custom_command(OUTPUT ${name} COMMAND ${ARGN} ${sources}/${source} -o ${name} DEPENDS ${sources}/${source} VERBATIM)
  set(modules ${modules} ${CMAKE_CURRENT_BINARY_DIR}/${name} PARENT_SCOPE)
endfunction()
set(compile ${TANDEM_KERNEL_CLANG} -c -cl-std=CL3.0
  -mllvm -spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate)
tandem_make_module(language-O0.spv language.cl ${compile} --target=spirv64 -O0)
tandem_make_module(language-O2.spv language.cl ${compile} --target=spirv64 -O2)
tandem_make_module(images-O2.spv images.cl ${compile} --target=spirv64 -O2)
tandem_make_module(images-32.spv images.cl ${compile} --target=spirv32 -O2)
tandem_make_module(instructions.spv instructions.spvasm ${TANDEM_SPIRV_AS} --target-env spv1.4)
add_custom_target(spirv-modules DEPENDS ${modules})
set_target_properties(spirv-modules PROPERTIES FILES "${modules}")

tandem_add_opencl_test(spirv-tests
  SOURCES extensions_test.cpp function_pointers_test.cpp instructions_test.cpp programs_test.cpp refusals_test.cpp
          spirv_test.cpp
  DEVICES pthread)
target_compile_definitions(spirv-tests PRIVATE MODULES="${sources}" BUILT_MODULES="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(spirv-tests PRIVATE program-test-support ${TANDEM_SPIRV_TOOLS})
add_dependencies(spirv-tests spirv-modules)
