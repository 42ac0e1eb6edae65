// cl_khr_command_buffer, whose entry points are reached only by their addresses.
#pragma once

#include <string_view>

namespace tandem {

// Null unless the name is one of the extension's.
void* command_buffer_function(std::string_view name);

}  // namespace tandem
