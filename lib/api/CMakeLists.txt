target_sources(tandem PRIVATE
  buffer_commands.cpp
  context.cpp
  device.cpp
  device_info.cpp
  enqueue.cpp
  entry.cpp
  event.cpp
  extension_info.cpp
  icd.cpp
  image.cpp
  image_commands.cpp
  info.cpp
  kernel.cpp
  kernel_arguments.cpp
  launch.cpp
  memory.cpp
  memory_rules.cpp
  platform.cpp
  program.cpp
  program_info.cpp
  queue.cpp
  sampler.cpp
  svm.cpp
)

if(TANDEM_COMPILER)
  target_sources(tandem PRIVATE
    command_buffer.cpp
    device_queue.cpp
    intel_memory.cpp
    mutable_commands.cpp
    pipe.cpp
    program_variables.cpp
    unified_memory.cpp
    unified_svm.cpp
  )
else()
  target_sources(tandem PRIVATE absent.cpp)
endif()
