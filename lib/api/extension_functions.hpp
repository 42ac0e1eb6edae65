// The entry points of the extensions that only the full build has. They are reached only by their addresses.
#pragma once

#include <span>
#include <string_view>

namespace tandem {

struct NamedFunction {
  template <class Function>
  NamedFunction(std::string_view name, Function* function)
      : name(name), address(reinterpret_cast<void*>(function)) {}

  std::string_view name;
  void* address;
};

using NamedFunctions = std::span<const NamedFunction>;

#define TANDEM_NAMED(function) NamedFunction(#function, function)

NamedFunctions command_buffer_functions();
NamedFunctions device_address_functions();
NamedFunctions intel_memory_functions();
NamedFunctions mutable_command_functions();
NamedFunctions program_variable_functions();
NamedFunctions unified_svm_functions();

}  // namespace tandem
