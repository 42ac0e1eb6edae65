if(TARGET tandem-compiler)
  add_subdirectory(bitstream)
  add_subdirectory(tandem-cc)
endif()
