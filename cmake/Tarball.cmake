# The target "tarball" packs a stripped installation, with a script that puts it in place or removes it.

set(TANDEM_TARBALL ${PROJECT_BINARY_DIR}/tandem-${CMAKE_SYSTEM_PROCESSOR} CACHE PATH
  "The tarball's path, without .tar.gz")
cmake_path(GET TANDEM_TARBALL FILENAME name)
set(stage ${PROJECT_BINARY_DIR}/tarball)
set(install ${CMAKE_COMMAND} -E env DESTDIR=${stage}/${name}/files ${CMAKE_COMMAND} --install . --strip)
if(TANDEM_COMPILER)
  set(install_compiler COMMAND ${install} --component compiler > /dev/null)
endif()

add_custom_target(tarball
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  COMMAND ${install} --component runtime > /dev/null
  ${install_compiler}
  COMMAND ${install} --component tests > /dev/null
  COMMAND ${install} --component licences > /dev/null
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/scripts/support/install.sh ${stage}/${name}
  COMMAND tar --create --gzip --owner=0 --group=0 --file ${TANDEM_TARBALL}.tar.gz --directory ${stage} ${name}
  COMMAND ${CMAKE_COMMAND} -E echo "Wrote ${TANDEM_TARBALL}.tar.gz"
  VERBATIM)

# The licences of what is compiled in.
foreach(package IN ITEMS
    libcli11-dev libpapi-dev libpfm4-dev libxxhash-dev llvm-22-dev opencl-clhpp-headers rapidjson-dev spirv-tools)
  install(FILES ${CMAKE_SYSROOT}/usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION share/doc/tandem-runtime RENAME ${package}.copyright COMPONENT licences EXCLUDE_FROM_ALL)
endforeach()
