#include "program_binary.hpp"

#include <algorithm>
#include <cstdio>

#include "binary/container.hpp"
#include "binary/cpu_features.hpp"
#include "binary/special_kernels.hpp"
#include "compiler/ptx/requests.hpp"
#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/settings.hpp"
#include "devices/common/variant_list.hpp"
#include "devices/cpu/host_target.hpp"
#include "devices/cpu/kernel_code.hpp"
#include "devices/cpu/traits.hpp"
#include "devices/cuda/language.hpp"

namespace tandem::cc {
namespace {

std::vector<cpu::Target> all_targets() {
  std::vector<cpu::Target> targets = generate({}, cpu::TargetsRequest{});
  targets.insert(targets.begin(), cpu::host().target)->cpu = cpu::native_cpu;
  for (const unsigned architecture : ptx::architectures) targets.push_back(ptx::target_of(architecture));
  return targets;
}

std::vector<cpu::Target> named_targets(const std::vector<std::string>& names) {
  const std::vector<cpu::Target> known = all_targets();
  std::vector<cpu::Target> targets;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name, &cpu::Target::cpu);
    if (found == known.end()) throw std::runtime_error("unknown target '" + name + "': see --list-targets");
    const cpu::Target& target = name == cpu::native_cpu ? cpu::host().target : *found;
    if (std::ranges::find(targets, target) == targets.end()) targets.push_back(target);
  }
  return targets;
}

uint32_t address_bits(const cpu::Target& target) { return target.triple == cpu::arm_triple ? 32 : 64; }

bool is_gpu(const cpu::Target& target) { return target.triple == ptx::triple; }

// Targets of one address width share a module, and a GPU's language is a part of a CPU's.
Dialect dialect_for(const std::vector<cpu::Target>& targets, uint32_t bits) {
  const bool has_gpu = bits == 64 && std::ranges::any_of(targets, is_gpu);
  Dialect dialect = dialect_of(has_gpu ? cuda::language_traits() : cpu::language_traits());
  dialect.address_bits = bits;
  return dialect;
}

cpu::KernelCode make_code(const Module& module, const KernelInfo& kernel, const cpu::Target& target,
                          const cpu::Variant& variant) {
  return is_gpu(target) ? cpu::generate_variant(module, ptx::KernelRequest{kernel, target.cpu, variant})
                        : cpu::generate_kernel(module, {kernel, target, variant});
}

// The variant that assumes nothing runs any launch. The others run the usual ones faster.
void add_kernel(MachineCode& machine_code, const Module& module, const KernelInfo& kernel, bool general) {
  const cpu::Variant variants[] = {
      {}, {.compact = true, .group_size = kernel.required_group_size}, cpu::usual_launch(kernel)};
  for (const cpu::Variant& variant : std::span(variants).first(general ? 1 : std::size(variants))) {
    cpu::KernelCode code = make_code(module, kernel, machine_code.target, variant);
    const auto is_same = [&](const NamedCode& other) {
      return other.kernel == kernel.name && other.code.assumes == code.assumes;
    };
    if (std::ranges::none_of(machine_code.kernels, is_same))
      machine_code.kernels.push_back({kernel.name, std::move(code)});
  }
}

// A report needs source lines, which the stored code is made without.
void print_reports(const Module& module, const cpu::Target& target) {
  std::string text = "target " + target.cpu + ":\n";
  for (const KernelInfo& kernel : module.kernels) {
    const cpu::KernelRequest request{
        .kernel = kernel, .target = target, .variant = cpu::usual_launch(kernel), .explain = true};
    text += cpu::report_on(kernel, cpu::generate_kernel(module, request));
  }
  std::fputs(text.c_str(), stdout);
}

MachineCode make_machine_code(const Module& module, const cpu::Target& target, bool general) {
  MachineCode machine_code{.target = target};
  if (module.variable_bytes != 0) {
    machine_code.data_object = is_gpu(target) ? generate(module, ptx::DataRequest{target.cpu})
                                              : generate(module, cpu::DataRequest{target});
  }
  for (const KernelInfo& kernel : module.kernels) add_kernel(machine_code, module, kernel, general);
  return machine_code;
}

}  // namespace

std::string make_program_binary(Sources& sources, const std::vector<std::string>& target_names,
                                bool general) {
  std::vector<Module> modules;
  const std::vector<cpu::Target> targets = named_targets(target_names);
  for (const cpu::Target& target : targets) {
    auto module = std::ranges::find(modules, address_bits(target), &Module::address_bits);
    if (module == modules.end()) {
      module = modules.insert(modules.end(), sources.build(dialect_for(targets, address_bits(target))));
      module->compiler = compiler_identity();
    }
    if (own_kernels(module->kernels).size() != module->kernels.size()) {
      std::fprintf(
          stderr,
          "tandem-cc: note: the program enqueues blocks or has constructors, so it gets no machine code "
          "for %s, and runs only where the compiler is installed\n",
          target.cpu.c_str());
      continue;
    }
    module->machine_code.push_back(make_machine_code(*module, target, general));
    if (settings().vectorizer_report && !is_gpu(target)) print_reports(*module, target);
  }
  return write_container(modules);
}

void print_binary_targets() {
  for (const cpu::Target& target : all_targets()) {
    std::printf("%-20s %-30s %s\n", target.cpu.c_str(), target.triple.c_str(), target.features.c_str());
  }
}

}  // namespace tandem::cc
