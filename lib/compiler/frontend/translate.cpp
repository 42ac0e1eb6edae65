#include "compiler/frontend/translate.hpp"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/ast_repairs.hpp"
#include "compiler/frontend/extension_builtins.hpp"
#include "compiler/frontend/inclusions.hpp"
#include "compiler/frontend/ir_repairs.hpp"
#include "compiler/frontend/limits.hpp"
#include "compiler/frontend/overloads.hpp"
#include "compiler/frontend/source_files.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/session.hpp"

namespace tandem::compiler {
namespace {

using Arguments = std::vector<std::string>;

// OpenCL C 3.1 differs from it only in its macros, and in extensions that it makes mandatory.
constexpr unsigned newest_in_clang = 300;

void add_dialect(Arguments& arguments, const Dialect& dialect, unsigned language_version) {
  // Clang would claim every extension for SPIR, and has macros only for those that it knows.
  std::string extensions = "-cl-ext=-all";
  for (const std::string& name : dialect.extensions) {
    extensions += ",+" + name;
    // The dot product's macros are named like features, but belong to an extension.
    const bool is_feature =
        name.starts_with("__opencl_c_") && !name.starts_with("__opencl_c_integer_dot_product");
    if (language_version >= 200 || !is_feature) arguments.push_back("-D" + name);
  }
  arguments.insert(arguments.end(),
                   {extensions, "-U__SPIR", "-U__SPIR__", "-U__SPIR32", "-U__SPIR32__", "-U__SPIR64",
                    "-U__SPIR64__", "-D__OPENCL_VERSION__=" + std::to_string(dialect.device_version)});
  if (!llvm::is_contained(dialect.extensions, "__opencl_c_images"))
    arguments.emplace_back("-U__IMAGE_SUPPORT__");
  // The sub-group extensions are there in every version of the language, and are useless without the core
  // functions.
  if (llvm::is_contained(dialect.extensions, "__opencl_c_subgroups"))
    arguments.emplace_back("-D__opencl_subgroup_builtins");
  if (dialect.embedded_profile) arguments.emplace_back("-D__EMBEDDED_PROFILE__");
  arguments.emplace_back("-DCL_VERSION_3_1=310");
  if (language_version > newest_in_clang) {
    arguments.insert(arguments.end(), {"-U__OPENCL_C_VERSION__",
                                       "-D__OPENCL_C_VERSION__=" + std::to_string(language_version)});
  }
  if (language_version >= 200) {
    arguments.push_back("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=" + std::to_string(dialect.max_variable_bytes));
  }
}

Arguments clang_arguments(const CompileJob& job, const Options& options) {
  const std::string program(program_folder);
  const std::string system(system_folder);
  // -O2 chooses how IR is emitted, with inline functions and lifetimes. No pass runs here.
  Arguments arguments = {
      "-triple",
      job.dialect.address_bits == 64 ? "spir64-unknown-unknown" : "spir-unknown-unknown",
      "-cl-std=" + (options.cxx_standard.empty()
                        ? standard_name(std::min(options.language_version, newest_in_clang))
                        : options.cxx_standard),
      "-O2",
      "-fdeclare-opencl-builtins",
      "-cl-kernel-arg-info",
      "-discard-value-names",
      "-no-enable-noundef-analysis",
      "-fno-strict-float-cast-overflow",
      "-mlong-double-64",
      "-debug-info-kind=line-tables-only",
      "-fdebug-compilation-dir=.",
      "-fdebug-prefix-map=" + program + "=",
      "-fmacro-prefix-map=" + program + "=",
      "-ferror-limit",
      "100",
      "-nostdsysteminc",
      "-nobuiltininc",
      "-I",
      program,
      "-isystem",
      system,
      "-include",
      system + std::string(prelude_name)};
  // Kernels commonly read memory through a second type, and other platforms let them.
  if (!options.strict_aliasing) arguments.emplace_back("-relaxed-aliasing");
  // Warnings in the Clang releases that existing kernels were written against.
  if (!options.warnings_are_errors) {
    arguments.insert(arguments.end(), {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                                       "-Wno-error=implicit-int"});
  }
  add_dialect(arguments, job.dialect, options.language_version);
  arguments.insert(arguments.end(), options.for_clang.begin(), options.for_clang.end());
  arguments.insert(arguments.end(), {"-I", "."});
  return arguments;
}

class EmitIr final : public clang::ASTFrontendAction {
 public:
  explicit EmitIr(llvm::LLVMContext& context) : context_(context) {}

  std::unique_ptr<llvm::Module> module;
  bool read_clock = false;
  std::vector<Inclusion> inclusions;

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                        llvm::StringRef) override {
    enforce_limits(clang.getPreprocessor());
    record_inclusions(clang.getPreprocessor(), inclusions);
    std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(clang, "program", context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    if (!clang.getLangOpts().CPlusPlus) consumers.push_back(make_builtin_revealer());
    consumers.push_back(make_extension_declarer());
    consumers.push_back(make_ast_repairer());
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    read_clock = getCompilerInstance().getPreprocessor().SawDateOrTime();
    if (generator_) module = generator_->ReleaseModule();
  }

  llvm::LLVMContext& context_;
  clang::CodeGenerator* generator_ = nullptr;
};

// The strings of the C++ library still throw, and Clang cannot be destroyed in the midst of its work.
bool execute(clang::CompilerInstance& clang, clang::FrontendAction& action) {
  try {
    return clang.ExecuteAction(action);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a handler cannot be left by a jump
  }
  run_out_of_memory();
}

std::string without_program_folder(llvm::StringRef log) {
  std::string cleaned;
  for (const llvm::StringRef piece : llvm::split(log, program_folder)) cleaned += piece;
  return cleaned;
}

}  // namespace

std::unique_ptr<llvm::Module> translate(llvm::LLVMContext& context, const CompileJob& job,
                                        const Options& options, BuildResult& result) {
  std::string log;
  llvm::raw_string_ostream log_stream(log);
  const Arguments arguments = clang_arguments(job, options);
  const bool is_cxx = !options.cxx_standard.empty();
  std::vector<const char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), defaults,
                                       new clang::TextDiagnosticPrinter(log_stream, defaults));
  pointers.insert(pointers.end(), {"-x", is_cxx ? "clcpp" : "cl"});
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, diagnostics))
    throw InvalidOptions(log);
  invocation->getFrontendOpts().Inputs = {
      {source_path(job.source), is_cxx ? clang::Language::OpenCLCXX : clang::Language::OpenCL}};
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;

  clang::CompilerInstance clang(invocation);
  clang.setVirtualFileSystem(source_files(job, result.dependencies));
  clang.createDiagnostics(new clang::TextDiagnosticPrinter(log_stream, clang.getDiagnosticOpts()));
  clang.setVerboseOutputStream(log_stream);
  EmitIr action(context);
  const bool succeeded = execute(clang, action);

  result.log = without_program_folder(log);
  result.repeatable = !action.read_clock;
  result.inclusions = std::move(action.inclusions);
  if (!succeeded || !action.module) return nullptr;
  for (llvm::Function& function : *action.module)
    function.addFnAttr(source_order_attribute, is_cxx ? "" : loop_ends_marked);
  repair_ir(*action.module);
  return std::move(action.module);
}

}  // namespace tandem::compiler
