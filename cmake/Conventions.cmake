# What every target shares: language, warnings, visibility and output folders.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the shape of an install, since the parts find each other by relative paths:
# lib/libtandem.so, and the drivers and the compiler in lib/tandem/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(TANDEM_MODULE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tandem)
set(TANDEM_MODULE_INSTALL_DIRECTORY ${CMAKE_INSTALL_LIBDIR}/tandem)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections -Wl,--as-needed)  # the only spelling that zig takes

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
