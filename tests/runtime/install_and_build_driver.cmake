# Installs the build tree BUILD under WORK/prefix, and builds the example driver against that alone.
file(REMOVE_RECURSE ${WORK})
foreach(component IN ITEMS runtime dev)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/prefix --component ${component}
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(COPY ${CMAKE_CURRENT_LIST_DIR}/example_driver/ DESTINATION ${WORK}/source)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${WORK}/source -B ${WORK}/driver -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${WORK}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${WORK}/driver COMMAND_ERROR_IS_FATAL ANY)
