file(STRINGS ${CASE} line REGEX "^; PASSES: " LIMIT_COUNT 1)
string(REGEX REPLACE "^.*PASSES: " "" passes "${line}")
if(NOT passes)
  message(FATAL_ERROR "${CASE} has no PASSES line")
endif()
execute_process(
  COMMAND ${OPT} -load-pass-plugin=${PLUGIN} -passes=${passes} -S ${CASE}
  COMMAND ${FILECHECK} ${CASE}
  COMMAND_ERROR_IS_FATAL ANY)
