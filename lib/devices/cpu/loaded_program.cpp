#include "devices/cpu/loaded_program.hpp"

#include <algorithm>

#include "binary/printf_abi.hpp"
#include "binary/use_abi.hpp"
#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/fork.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"
#include "devices/cpu/faults.hpp"
#include "devices/cpu/host_calls.hpp"
#include "devices/cpu/host_target.hpp"
#include "devices/cpu/imports.hpp"
#include "devices/cpu/kernel_code.hpp"
#include "devices/cpu/observers.hpp"

namespace tandem::cpu {
namespace {

// Past this many group sizes, or sets of known words, compiling for one more is unlikely to pay.
constexpr size_t max_distinct_facts = 4;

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

// The one that assumes most.
const KernelCode* best_variant(const MachineCode& machine_code, const KernelInfo& kernel,
                               const Variant& launch) {
  const auto facts = [](const KernelCode& code) {
    const Variant& assumed = code.assumes;
    return assumed.compact + assumed.disjoint + knows_group_size(assumed) + assumed.known_words.size();
  };
  const KernelCode* best = nullptr;
  for (const auto& [name, code] : machine_code.kernels) {
    if (name == kernel.name && holds(code.assumes, launch) && (!best || facts(code) > facts(*best)))
      best = &code;
  }
  return best;
}

template <class Fact>
void note_distinct(std::vector<const Fact*>& seen, const Fact& fact) {
  const auto same = [&](const Fact* other) { return *other == fact; };
  if (fact != Fact() && std::ranges::none_of(seen, same)) seen.push_back(&fact);
}

}  // namespace

struct LoadedProgram::Node : LoadedKernel {
  std::optional<LoadedObject> object;
  std::optional<DebuggerEntry> debugger_entry;
  const Node* next = nullptr;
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

LoadedProgram::~LoadedProgram() {
  for (Variants& each : variants_) {
    for (const Node* node = each.head; node;) delete std::exchange(node, node->next);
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
    notes_ += report_on(kernel, make_code(kernel, usual_launch(kernel)));
}

const LoadedProgram::Node* LoadedProgram::find(const Node* list, const Variant& launch) {
  while (list && !list->serves(launch)) list = list->next;
  return list;
}

Variant LoadedProgram::within_limits(const Node* list, Variant launch) {
  std::vector<const decltype(launch.group_size)*> sizes;
  std::vector<const decltype(launch.known_words)*> word_sets;
  for (; list; list = list->next) {
    note_distinct(sizes, list->code.assumes.group_size);
    // An entry that assumed only some of the words is counted by what it was offered.
    if (!list->code.assumes.known_words.empty()) note_distinct(word_sets, list->offered.known_words);
  }
  note_distinct(sizes, launch.group_size);
  note_distinct(word_sets, launch.known_words);
  if (sizes.size() > max_distinct_facts) launch.group_size = {};
  if (word_sets.size() > max_distinct_facts) launch.known_words.clear();
  return launch;
}

KernelCode LoadedProgram::make_code(const KernelInfo& kernel, const Variant& launch) const {
  if (const KernelCode* code = precompiled_ ? best_variant(*precompiled_, kernel, launch) : nullptr)
    return *code;
  const Settings& given = settings();
  return generate_kernel(
      *module_, {kernel, host().target, launch, given.vectorize, given.vectorizer_report || launch.checked});
}

std::unique_ptr<LoadedProgram::Node> LoadedProgram::load(const KernelInfo& kernel,
                                                         const Variant& launch) const {
  auto node = std::make_unique<Node>();
  try {
    node->offered = launch;
    node->code = make_code(kernel, launch);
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
  Variants& variants = variants_[kernel];
  const Node* head = variants.head.load(std::memory_order_acquire);
  if (const Node* node = find(head, launch)) return *node;
  if (const Node* node = find(head, within_limits(head, launch))) return *node;

  const ForkDelay delay;
  const std::lock_guard lock(variants.growing);
  head = variants.head.load(std::memory_order_acquire);
  const Variant wanted = within_limits(head, launch);
  if (const Node* node = find(head, wanted)) return *node;
  Node* node = load(module_->kernels[kernel], wanted).release();
  node->next = head;
  variants.head.store(node, std::memory_order_release);
  return *node;
}

}  // namespace tandem::cpu
