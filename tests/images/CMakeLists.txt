tandem_add_opencl_test(images_test
  SOURCES image_test.cpp objects_test.cpp commands_test.cpp formats_test.cpp sampling_test.cpp kernels_test.cpp
          mipmaps_test.cpp
  DEVICES pthread basic)
