#include "compiler/ptx/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

#include "compiler/ir/dump.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/argument_uses.hpp"
#include "compiler/passes/arguments.hpp"
#include "compiler/passes/calls.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/passes/hold_collectives.hpp"
#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace gpu {
namespace {

template <auto pass>
void on_module(Compilation& c) {
  pass(c.module);
}

template <auto pass>
void on_kernel(Compilation& c) {
  pass(*c.kernel);
}

template <auto pass>
void with_facts(Compilation& c) {
  pass(*c.kernel, c.info, c.code.assumes);
}

template <auto pass>
void on_each(Compilation& c) {
  for (Function* function : c.functions()) pass(*function);
}

template <const std::string_view& passes>
void llvm_passes(Compilation& c) {
  for (Function* function : c.functions()) run_llvm_passes(*function, passes, c.machine.get());
}

// The first two neither duplicate nor thread branches, which would blur where a sub-group meets again.
constexpr std::string_view variables = "promote-variables,early-cse,simplifycfg,infer-generic-pointers";
constexpr std::string_view values = "early-cse,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr std::string_view short_loops =
    "loop-mssa(loop-rotate,licm<allowspeculation>),instcombine<no-verify-fixpoint>,simplifycfg,"
    "unroll-short-loops,promote-variables,infer-generic-pointers,loop-mssa(licm<allowspeculation>),"
    "instcombine<no-verify-fixpoint>,simplifycfg";
constexpr std::string_view accesses =
    "scalarizer,early-cse<memssa>,instcombine<no-verify-fixpoint>,gvn<no-pre;no-load-pre>,"
    "correlated-propagation,loop-mssa(licm<allowspeculation>),dse,adce,"
    "simplifycfg<hoist-common-insts;sink-common-insts>,instcombine<no-verify-fixpoint>";
constexpr std::string_view long_loops =
    "loop-unroll<O3>,promote-variables,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg";
constexpr std::string_view addresses = "early-cse,loop-mssa(licm<allowspeculation>),adce";
// NVIDIA's assembler gets some constants wrong in operations on pairs of 16-bit integers.
constexpr std::string_view vectors = "scalarizer";
constexpr std::string_view entry =
    "promote-variables,early-cse<memssa>,instsimplify,infer-alignment,adce,simplifycfg";

// The words of value arguments are added once it is known which of them matter.
void adopt_target(Compilation& c) {
  c.machine.adopt(c.module);
  const std::vector<size_t> offsets = cpu::argument_offsets(c.info.arguments);
  for (auto [argument, offset] : zip(c.info.arguments, offsets)) {
    if (argument.kind != ArgumentKind::value) continue;
    std::erase_if(c.code.assumes.known_words,
                  [&](const cpu::KnownWord& word) { return word.offset == offset; });
  }
}

void fuse(llvm::Module& module) { settle_fusion(module, true); }

void inline_by_cost(Compilation& c) {
  StripDebugInfo(c.module);
  inline_calls(*c.kernel, plan_inlining(*c.kernel, true));
  for (Function* function : c.functions()) {
    function->setAttributes(function->getAttributes().removeFnAttributes(function->getContext()));
    function->setDoesNotThrow();
    if (function != c.kernel) function->addFnAttr(Attribute::NoInline);
    if (c.code.flushes_denormals) function->addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }
}

void lower_work_items(Compilation& c) {
  const GroupUse use = group_use(*c.kernel);
  c.cooperates = use == GroupUse::cooperation;
  c.code.ignores_groups = use == GroupUse::none;
  if (c.code.ignores_groups) c.code.assumes.group_size = {};
  lower_memory_queries(c);
  for (Function* function : c.functions())
    lower_work_item_functions(*function, c.code.assumes, {ptx::sub_group_size(c.info)});
}

void fence_waits_in_scope(Compilation& c) { fence_waits_with(*c.kernel, block_scope(c.module.getContext())); }

void note_argument_uses(Compilation& c) { c.object.uses = argument_uses(*c.kernel, c.info); }

// The second round unrolls the loops whose bounds the first has taken out of private arrays.
void unroll_short_loops(Compilation& c) {
  for (Function* function : c.functions()) {
    for (int round = 0; round < 2 && has_loops(*function); ++round)
      run_llvm_passes(*function, short_loops, c.machine.get());
  }
}

void place_local_memory(Compilation& c) { c.code.local_bytes = place_local_variables(c.module); }

void remove_unused(Compilation& c) { keep_only(c.module, reachable_from({c.kernel})); }

void emit(Compilation& c) {
  c.object.variables = import_variables(c.module);
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(c.module, &stream))
    throw std::runtime_error("the IR for the GPU is not valid: " + problems);
  c.object.text = c.machine.emit(c.module);
}

enum class When : uint8_t { always, optimised, with_calls };
using enum When;

struct Pass {
  std::string_view name;
  When when;
  void (*run)(Compilation&);
};

// clang-format off
constexpr Pass passes[] = {
    {"adopt-target",           always,     adopt_target},
    {"narrow-vector-stores",   always,     on_each<narrow_vector_stores>},
    {"define-behaviour",       always,     on_module<define_behaviour>},
    {"hold-collectives",       always,     on_module<hold_collectives_in_loops>},
    {"settle-fusion",          always,     on_module<fuse>},
    {"approximate",            always,     approximate},
    {"free-instructions",      always,     on_each<free_instructions>},
    {"describe-parameters",    always,     with_facts<describe_parameters>},
    {"fold-known-words",       always,     with_facts<fold_known_words>},
    {"inline",                 always,     inline_by_cost},
    {"fold-known-words",       always,     with_facts<fold_known_words>},
    {"drop-private-volatile",  always,     on_each<drop_private_volatile>},
    {"promote-variables",      always,     llvm_passes<variables>},
    {"simplify-signatures",    with_calls, on_kernel<simplify_signatures>},
    {"promote-variables",      with_calls, llvm_passes<variables>},
    {"assume-deciding-values", optimised,  assume_deciding_values},
    {"fold-known-words",       always,     with_facts<fold_known_words>},
    {"lower-work-items",       always,     lower_work_items},
    {"infer-effects",          with_calls, on_kernel<infer_effects>},
    {"note-argument-uses",     always,     note_argument_uses},

    {"keep-lock-step",         optimised,  keep_lock_step},
    {"simplify-values",        optimised,  llvm_passes<values>},
    {"fence-waits",            always,     fence_waits_in_scope},
    {"lower-collectives",      always,     lower_collectives},
    {"unroll-short-loops",     optimised,  unroll_short_loops},
    {"simplify-accesses",      optimised,  llvm_passes<accesses>},
    {"count-strided-loops",    optimised,  on_each<count_strided_loops>},
    {"choose-unrolling",       optimised,  on_each<choose_unrolling>},
    {"unroll-long-loops",      optimised,  llvm_passes<long_loops>},
    {"narrow-addresses",       optimised,  on_each<narrow_addresses>},
    {"widen-divisions",        optimised,  on_each<widen_divisions>},
    {"simplify-addresses",     optimised,  llvm_passes<addresses>},

    {"mark-read-only-loads",   optimised,  mark_read_only_loads},
    {"keep-atomic-denormals",  always,     keep_atomic_denormals},
    {"scope-atomics",          always,     on_each<scope_atomics>},
    {"place-local-memory",     always,     place_local_memory},
    {"lift-primitives",        with_calls, on_kernel<lift_primitives>},
    {"define-entry",           always,     define_entry},
    {"simplify-entry",         always,     llvm_passes<entry>},
    {"split-vectors",          always,     llvm_passes<vectors>},
    {"uncover-variables",      always,     on_each<uncover_variables>},
    {"remove-unused",          always,     remove_unused},
    {"use-ptx-address-spaces", always,     on_module<use_ptx_address_spaces>},
    {"lower-space-queries",    always,     on_module<lower_space_queries>},
    {"work-around-faults",     always,     on_module<work_around_faults>},
    {"emit",                   always,     emit},
};
// clang-format on

}  // namespace

SmallVector<Function*> Compilation::functions() const {
  SmallVector<Function*> found;
  for (Function& function : module)
    if (!function.isDeclaration()) found.push_back(&function);
  return found;
}

}  // namespace gpu

cpu::KernelCode generate_ptx(llvm::Module& module, const ptx::KernelRequest& request) {
  gpu::Compilation compilation{
      .module = module,
      .info = request.kernel,
      .offered = request.variant,
      .machine = gpu::Machine(request.target),
      .kernel = module.getFunction(request.kernel.name),
      .code = {.assumes = request.variant, .flushes_denormals = has_flag(module, flag_denormals_are_zero)}};
  const bool optimises = !has_flag(module, flag_debug);
  const Dump dump(request.dump_folder, request.kernel.name, module);
  for (auto [number, pass] : enumerate(gpu::passes)) {
    if (pass.when == gpu::optimised && !optimises) continue;
    if (pass.when == gpu::with_calls && compilation.functions().size() == 1) continue;
    pass.run(compilation);
    dump.after(number + 1, pass.name);
  }
  compilation.code.object = encode(compilation.object);
  return std::move(compilation.code);
}

std::string generate_ptx_data(llvm::Module& module, const std::string& target) {
  const gpu::Machine machine(target);
  machine.adopt(module);
  gpu::use_ptx_address_spaces(module);
  gpu::work_around_faults(module);
  return machine.emit(module);
}

}  // namespace tandem::compiler
