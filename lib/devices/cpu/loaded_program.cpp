#include "devices/cpu/loaded_program.hpp"

#include <algorithm>

#include "binary/printf_abi.hpp"
#include "binary/sums_abi.hpp"
#include "binary/tactics_abi.hpp"
#include "binary/use_abi.hpp"
#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"
#include "devices/cpu/faults.hpp"
#include "devices/cpu/host_calls.hpp"
#include "devices/cpu/host_target.hpp"
#include "devices/cpu/imports.hpp"
#include "devices/cpu/kernel_code.hpp"
#include "devices/cpu/observers.hpp"
#include "devices/cpu/tuning/record.hpp"

namespace tandem::cpu {
namespace {

// The one that uses most of the host's features.
const MachineCode* best_machine_code(const Module& module) {
  // Another compiler's code may have faults that this one has lost.
  if (compiler_available() && module.compiler != compiler_identity()) return nullptr;
  const auto feature_count = [](const MachineCode& code) {
    return std::ranges::count(code.target.features, '+');
  };
  const MachineCode* best = nullptr;
  for (const MachineCode& code : module.machine_code) {
    if (runs_on_host(code.target) && (!best || feature_count(code) > feature_count(*best))) best = &code;
  }
  return best;
}

std::string given_tactics() { return Tactics{split(settings().tactics, ' ')}.for_compiler(); }

}  // namespace

struct LoadedProgram::Node : LoadedKernel {
  std::optional<LoadedObject> object;
  std::optional<DebuggerEntry> debugger_entry;
};

LoadedProgram::LoadedProgram(std::shared_ptr<const Module> module)
    : module_(std::move(module)),
      precompiled_(best_machine_code(*module_)),
      variants_(module_->kernels.size()) {
  try {
    if (module_->variable_bytes != 0) {
      variables_.emplace(
          precompiled_ ? precompiled_->data_object : generate(*module_, DataRequest{host().target}),
          find_import);
    }
    if (settings().vectorizer_report) explain_kernels();
  } catch (const std::runtime_error& error) {
    fail(CL_BUILD_PROGRAM_FAILURE, error.what());
  }
}

void LoadedProgram::check_binary(const Module& module) {
  if (compiler_available() || best_machine_code(module)) return;
  const Target& target = host().target;
  fail(CL_INVALID_BINARY,
       "the compiler is not installed, and the binary has no machine code for this processor (" +
           target.triple + " " + target.features + "): name it in tandem-cc --target");
}

void LoadedProgram::explain_kernels() {
  for (const KernelInfo& kernel : module_->kernels)
    notes_ += report_on(kernel, make_code(kernel, usual_launch(kernel), given_tactics(), false));
}

KernelCode LoadedProgram::make_code(const KernelInfo& kernel, const Variant& launch,
                                    const std::string& tactics, bool is_rival) const {
  if (const KernelCode* code =
          precompiled_ && !is_rival ? best_variant(*precompiled_, kernel, launch) : nullptr)
    return *code;
  const Settings& given = settings();
  return generate_kernel(*module_, {kernel,
                                    host().target,
                                    launch,
                                    given.vectorize,
                                    given.vectorizer_report || launch.checked,
                                    {},
                                    tactics});
}

CacheEntry LoadedProgram::tuning_entry(const KernelInfo& kernel, const Variant& variant) const {
  return {"cpu.tuning", *module_, encode(kernel.name, host().target, variant, settings().vectorize)};
}

std::unique_ptr<LoadedKernel> LoadedProgram::load(const KernelInfo& kernel, const Variant& launch,
                                                  const std::string& tactics, bool is_rival) const {
  auto node = std::make_unique<Node>();
  try {
    node->offered = launch;
    node->code = make_code(kernel, launch, tactics, is_rival);
    const std::string object = std::exchange(node->code.object, {});
    node->object.emplace(object, [&](std::string_view name) -> const void* {
      if (name == fault_symbol && launch.checked) return reinterpret_cast<const void*>(Faults::report);
      if constexpr (is_full_build) {
        if (const void* function = HostCalls::find(name)) {
          node->calls_host = true;
          return function;
        }
      }
      node->prints |= name == printf_symbol;
      const void* variable = variables_ ? variables_->symbol(name) : nullptr;
      return variable ? variable : find_import(name);
    });
    node->entry = reinterpret_cast<Entry*>(node->object->symbol(entry_symbol));
    if (!node->entry) throw std::runtime_error("the object has no entry point");
    node->bound = reinterpret_cast<Bound*>(node->object->symbol(bound_symbol));
    node->uses = static_cast<const uint8_t*>(node->object->symbol(uses_symbol));
    node->sums = static_cast<const uint8_t*>(node->object->symbol(sums_symbol));
    if (const void* moves = node->object->symbol(moves_symbol)) node->moves = static_cast<const char*>(moves);
    node->only_streams = node->object->symbol(streams_symbol) != nullptr;
    node->object_bytes = object.size();
    if (node->code.has_debug_info) node->debugger_entry.emplace(object, *node->object);
    if (settings().perf_map) add_to_perf_map(kernel.name, object, *node->object);
  } catch (const std::runtime_error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code could be made for kernel " + kernel.name + ": " + error.what());
  }
  log(Topic::llvm, "loaded kernel %s: compact %d, disjoint %d, group %ux%ux%u, %zu known words",
      kernel.name.c_str(), launch.compact, launch.disjoint, launch.group_size[0], launch.group_size[1],
      launch.group_size[2], launch.known_words.size());
  return node;
}

const LoadedKernel& LoadedProgram::code(size_t kernel, const Variant& launch) {
  VariantList& variants = variants_[kernel];
  const LoadedVariant* found = variants.find(launch);
  if (!found)
    found = &variants.add(launch, [&](const Variant& wanted) {
      return load(module_->kernels[kernel], wanted, given_tactics(), false);
    });
  return static_cast<const LoadedKernel&>(*found);
}

}  // namespace tandem::cpu
