# Installs libtandem.so with its ICD file, and what a driver outside the tree builds against.

target_include_directories(tandem INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tandem>)
target_compile_features(tandem INTERFACE cxx_std_20)
install(TARGETS tandem EXPORT Tandem LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime)

# The file names the library by its full path, which is known only when installing. The loader looks in /etc,
# so the system's prefixes register there, and any other keeps the file for OCL_ICD_VENDORS to name.
install(CODE "
  set(library \"${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:tandem>\")
  set(staged \"${PROJECT_BINARY_DIR}/installed-icd\")" COMPONENT runtime)
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  cmake_path(ABSOLUTE_PATH library BASE_DIRECTORY "${prefix}")
  string(MD5 unique "$ENV{DESTDIR}${prefix}")  # installations may run at once
  string(APPEND staged "/${unique}/tandem.icd")
  file(WRITE "${staged}" "${library}\n")
  if(prefix MATCHES "^/(usr(/local)?)?$")
    set(prefix "")
  endif()
  file(INSTALL "${staged}" DESTINATION "${prefix}/etc/OpenCL/vendors")
  cmake_path(GET staged PARENT_PATH staged)
  file(REMOVE_RECURSE "${staged}")
]] COMPONENT runtime)

foreach(header IN ITEMS
    binary/archive binary/cpu_abi binary/host_variable binary/kernel_fields binary/kernel_info binary/logic binary/module
    compiler/requests compiler/cpu/requests compiler/rtl/requests
    core/back_ends core/command core/driver core/error core/group_limit core/host_memory core/log core/object
    core/opencl core/thread core/traits)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/lib/${header}.hpp
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tandem/${folder} COMPONENT dev)
endforeach()

include(CMakePackageConfigHelpers)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Tandem)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/TandemConfig.cmake.in TandemConfig.cmake
  INSTALL_DESTINATION ${package_directory} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(TandemConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT Tandem NAMESPACE Tandem:: FILE TandemTargets.cmake DESTINATION ${package_directory} COMPONENT dev)
install(FILES
    ${CMAKE_CURRENT_BINARY_DIR}/TandemConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/TandemConfigVersion.cmake
    ${CMAKE_CURRENT_LIST_DIR}/TandemKernels.cmake ${CMAKE_CURRENT_LIST_DIR}/TandemWriteHeader.cmake
  DESTINATION ${package_directory} COMPONENT dev)
