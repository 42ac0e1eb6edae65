# Static, like LLVM, so that it cannot clash with another copy in the process. conda has only the shared one.
find_library(TANDEM_SPIRV_TOOLS NAMES libSPIRV-Tools.a SPIRV-Tools REQUIRED)

add_library(tandem-spirv STATIC
  annotations.cpp
  arithmetic.cpp
  calls.cpp
  collectives.cpp
  composites.cpp
  constants.cpp
  conversions.cpp
  enqueue.cpp
  extended.cpp
  families.cpp
  finishing.cpp
  functions.cpp
  images.cpp
  intel.cpp
  kernels.cpp
  lines.cpp
  memory.cpp
  pipes.cpp
  read.cpp
  reader.cpp
  relations.cpp
  synchronization.cpp
  types.cpp
  validate.cpp
  variables.cpp
)
target_link_libraries(tandem-spirv PUBLIC tandem-llvm-headers tandem-binary ${TANDEM_SPIRV_TOOLS})
