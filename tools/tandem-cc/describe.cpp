#include "describe.hpp"

#include <cinttypes>
#include <cstdio>

#include "binary/container.hpp"
#include "binary/logic_target.hpp"
#include "core/compiler.hpp"

namespace tandem::cc {
namespace {

const char* name_of(ModuleKind kind) {
  if (kind == ModuleKind::object) return "compiled object";
  return kind == ModuleKind::library ? "library" : "executable";
}

const char* qualifier_of(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::global_pointer: return "global ";
    case ArgumentKind::constant_pointer: return "constant ";
    case ArgumentKind::local_pointer: return "local ";
    default: return "";
  }
}

void print_kernel(const KernelInfo& kernel) {
  std::string arguments;
  for (const ArgumentInfo& argument : kernel.arguments) {
    if (!arguments.empty()) arguments += ", ";
    arguments += qualifier_of(argument.kind) + argument.type_name + " " + argument.name;
  }
  std::printf("  kernel %s(%s)%s%s\n", kernel.name.c_str(), arguments.c_str(),
              kernel.attributes.empty() ? "" : " ", kernel.attributes.c_str());
}

void print_machine_code(const MachineCode& machine_code) {
  if (machine_code.target.triple == logic_triple) {
    for (const NamedCode& each : machine_code.kernels)
      std::printf("  logic for %s: hash %s\n", each.kernel.c_str(), each.code.object.c_str());
    return;
  }
  size_t bytes = machine_code.data_object.size();
  for (const NamedCode& each : machine_code.kernels) bytes += each.code.object.size();
  const cpu::Target& target = machine_code.target;
  std::printf("  machine code for %s (%s %s): %zu bytes\n", target.cpu.c_str(), target.triple.c_str(),
              target.features.c_str(), bytes);
}

void print_recipe(const Recipe& recipe) {
  if (recipe.source.empty()) return;
  std::printf("  source %s, options '%s'\n", recipe.source.c_str(), recipe.options.c_str());
  for (const Inclusion& each : recipe.inclusions) {
    if (!each.text.empty()) std::printf("  includes %s\n", each.name.c_str());
  }
}

void print_compiler(const std::string& identity) {
  std::printf("  made by %s compiler %s\n", identity == compiler_identity() ? "this" : "another",
              identity.empty() ? "(unnamed)" : identity.c_str());
}

}  // namespace

void print_description(std::string_view binary) {
  for (const Module& module : read_container(binary)) {
    std::printf("%s for %" PRIu32 "-bit addresses: %zu bytes of bitcode\n", name_of(module.kind),
                module.address_bits, module.bitcode.size());
    print_recipe(module.recipe);
    for (const KernelInfo& kernel : module.kernels) print_kernel(kernel);
    if (module.variable_bytes != 0)
      std::printf("  program-scope variables: %" PRIu64 " bytes\n", module.variable_bytes);
    for (const MachineCode& machine_code : module.machine_code) print_machine_code(machine_code);
    if (!module.machine_code.empty()) print_compiler(module.compiler);
  }
}

}  // namespace tandem::cc
