# A script, run in the build folder: removes what the last "cmake --install" put in place.
cmake_minimum_required(VERSION 3.25)

file(STRINGS install_manifest.txt files ENCODING UTF-8)
foreach(file IN LISTS files)
  file(REMOVE "$ENV{DESTDIR}${file}")
  # Tandem's own folders go once they are empty. Those that it shares stay.
  cmake_path(GET file PARENT_PATH folder)
  while(folder MATCHES "/(cmake/Tandem|(lib|include|share|doc)/tandem)")
    execute_process(COMMAND rmdir "$ENV{DESTDIR}${folder}" ERROR_QUIET)
    cmake_path(GET folder PARENT_PATH folder)
  endwhile()
endforeach()
