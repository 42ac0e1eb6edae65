# Installs the core and one driver from BUILD under WORK/prefix, and builds the example driver against those alone.
file(REMOVE_RECURSE ${WORK})
foreach(part IN ITEMS lib/core lib/devices/pthread)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD}/${part} --prefix ${WORK}/prefix
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
# The compiler is large, so it is linked rather than installed.
file(CREATE_LINK ${BUILD}/lib/tandem/libtandem-compiler.so ${WORK}/prefix/${MODULES}/libtandem-compiler.so SYMBOLIC)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/example_driver/ DESTINATION ${WORK}/source)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${WORK}/source -B ${WORK}/driver -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${WORK}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${WORK}/driver COMMAND_ERROR_IS_FATAL ANY)
# The installed headers need no others of ours, and none of LLVM's.
file(GLOB_RECURSE headers ${WORK}/prefix/include/tandem/*.hpp)
list(TRANSFORM headers PREPEND --include=)
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only -I ${WORK}/prefix/include/tandem ${headers} -x c++ /dev/null
  COMMAND_ERROR_IS_FATAL ANY)
