target_sources(tandem PRIVATE
  image.cpp
  image_commands.cpp
  program.cpp
  program_info.cpp
  sampler.cpp
)
