target_sources(tandem PRIVATE
  program.cpp
  program_info.cpp
)
