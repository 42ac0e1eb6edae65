if(TARGET tandem-compiler)
  add_subdirectory(tandem-cc)
endif()
