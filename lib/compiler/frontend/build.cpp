#include "compiler/frontend/build.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MathExtras.h>

#include "compiler/frontend/added_kernels.hpp"
#include "compiler/frontend/constant_addresses.hpp"
#include "compiler/frontend/function_pointers.hpp"
#include "compiler/frontend/idioms.hpp"
#include "compiler/frontend/kernel_info.hpp"
#include "compiler/frontend/kernel_limits.hpp"
#include "compiler/frontend/link_checks.hpp"
#include "compiler/frontend/translate.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/spirv/read.hpp"
#include "compiler/spirv/validate.hpp"

namespace tandem::compiler {
namespace {

// Whether options given to a later link may change the module.
constexpr const char* flag_takes_link_options = "tandem.takes-link-options";

// When modules are linked, a liberty remains only if all of them grant it.
void set_liberty(llvm::Module& ir, const char* flag, bool granted) {
  ir.setModuleFlag(llvm::Module::Min, flag, granted ? 1 : 0);
}

// C lets `inline` promise a definition elsewhere, which OpenCL programs never give.
void keep_inline_functions(llvm::Module& ir) {
  for (llvm::Function& function : ir) {
    if (function.hasAvailableExternallyLinkage()) function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

llvm::FastMathFlags liberties_of(const Options& options) {
  const auto has = [&](const char* option) { return llvm::is_contained(options.for_clang, option); };
  llvm::FastMathFlags flags;
  flags.setFast(has("-cl-fast-relaxed-math") || has("-cl-unsafe-math-optimizations"));
  const bool is_finite = has("-cl-fast-relaxed-math") || has("-cl-finite-math-only");
  flags.setNoNaNs(is_finite);
  flags.setNoInfs(is_finite);
  if (has("-cl-no-signed-zeros")) flags.setNoSignedZeros();
  return flags;
}

std::unique_ptr<llvm::Module> read_spirv(llvm::LLVMContext& context, const CompileJob& job,
                                         const Options& options) {
  const spirv::Stream stream(job.source.text);
  spirv::validate(stream);
  std::unique_ptr<llvm::Module> ir = spirv::read_module(
      context, stream,
      {.address_bits = job.dialect.address_bits,
       .liberties = liberties_of(options),
       .needs_uniform_groups = llvm::is_contained(options.for_clang, "-cl-uniform-work-group-size")});
  // DPC++ links in a stand-in, for devices that have none.
  if (llvm::Function* failure = ir->getFunction("__devicelib_assert_fail.internal");
      failure && llvm::is_contained(job.dialect.extensions, "cl_intel_devicelib_assert")) {
    failure->deleteBody();
    failure->setName("__devicelib_assert_fail");
  }
  undo_idioms(*ir);
  return ir;
}

void check_sub_group_size(const KernelInfo& kernel) {
  if (llvm::is_contained(sub_group_sizes, kernel.sub_group_size())) return;
  throw std::runtime_error(
      "kernel '" + kernel.name + "' requires sub-groups of " + std::to_string(kernel.sub_group_size()) +
      ", but their size must be a power of two up to " + std::to_string(sub_group_sizes.back()));
}

bool make_executable(llvm::Module& ir, BuildResult& result) {
  add_kernels(ir);
  resolve_function_pointers(ir);
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : ir) {
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration()) {
      kernels.push_back(&function);
    }
  }
  std::vector<llvm::GlobalValue*> roots(kernels.begin(), kernels.end());
  llvm::append_range(roots, shared_variables(ir));
  const Globals used = reachable_from(roots);
  if (const std::string errors = link_errors(used); !errors.empty()) {
    result.log += errors;
    return false;
  }
  keep_only(ir, used);

  Module& module = result.module;
  for (llvm::Function* kernel : kernels)
    check_sub_group_size(module.kernels.emplace_back(describe_kernel(*kernel)));
  share_observed_constants(ir);
  for (const llvm::GlobalValue* variable : shared_variables(ir)) {
    const uint64_t bytes =
        std::max<uint64_t>(ir.getDataLayout().getTypeAllocSize(variable->getValueType()), 1);
    module.variable_bytes = llvm::SaturatingAdd(module.variable_bytes, bytes);
  }
  return true;
}

void finish(llvm::Module& ir, ModuleKind kind, BuildResult& result) {
  if (kind == ModuleKind::executable && !make_executable(ir, result)) return;
  result.module.kind = kind;
  result.module.address_bits = ir.getDataLayout().getPointerSizeInBits();
  result.module.bitcode = write_bitcode(ir);
  const std::string errors = limit_errors(ir, result.module);
  result.log += errors;
  if (errors.empty()) result.status = BuildStatus::success;
}

}  // namespace

BuildResult compile_source(Session& session, const CompileJob& job) {
  const Options options = parse_options(job.options, Stage::compile);
  if (options.language_version > job.dialect.language_version) {
    throw std::runtime_error("the device does not take -cl-std=" + standard_name(options.language_version));
  }
  if (!options.cxx_standard.empty() && !llvm::is_contained(job.dialect.extensions, "cl_ext_cxx_for_opencl"))
    throw InvalidOptions("the device does not take C++ for OpenCL");
  BuildResult result;
  const std::unique_ptr<llvm::Module> ir = spirv::is_module(job.source.text)
                                               ? read_spirv(session.context, job, options)
                                               : translate(session.context, job, options, result);
  if (!ir) return result;

  keep_inline_functions(*ir);
  ir->setModuleInlineAsm("");
  ir->setModuleFlag(llvm::Module::Max, flag_optimisation_off, options.optimisation_off ? 1 : 0);
  ir->setModuleFlag(llvm::Module::Max, flag_debug, options.debug ? 1 : 0);
  set_liberty(*ir, flag_denormals_are_zero, options.denormals_are_zero);
  set_liberty(*ir, flag_inexact_division, !options.exact_division);
  set_liberty(*ir, flag_takes_link_options, true);
  finish(*ir, job.kind, result);
  return result;
}

BuildResult link_modules(Session& session, std::span<const Module* const> modules, const std::string& text) {
  const Options options = parse_options(text, Stage::link);
  llvm::Module ir("program", session.context);
  llvm::Linker linker(ir);
  for (const Module* module : modules) {
    if (linker.linkInModule(open_bitcode(session.context, module->bitcode))) {
      return {.log = "error: " + std::exchange(session.errors, {})};
    }
  }

  if (options.create_library) {
    if (!options.enable_link_options) set_liberty(ir, flag_takes_link_options, false);
  } else if (options.denormals_are_zero && has_flag(ir, flag_takes_link_options)) {
    set_liberty(ir, flag_denormals_are_zero, true);
  }
  BuildResult result;
  finish(ir, options.create_library ? ModuleKind::library : ModuleKind::executable, result);
  return result;
}

}  // namespace tandem::compiler
