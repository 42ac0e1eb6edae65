tandem_add_driver(cuda
  driver.cpp
  geometry.cpp
  gpu.cpp
  launch.cpp
  launcher.cpp
  library.cpp
  memory.cpp
  operations.cpp
  program.cpp
  staging.cpp
  stream.cpp
  traits.cpp
  transfers.cpp
)
target_link_libraries(tandem-cuda PRIVATE tandem-common tandem-binary ${CMAKE_DL_LIBS})
tandem_embed_kernels(tandem-cuda NAME builtin_binary GENERAL TARGETS sm_70
  SOURCES ${PROJECT_SOURCE_DIR}/kernel-lib/built_in/words.cl
          ${PROJECT_SOURCE_DIR}/kernel-lib/built_in/images.cl)
