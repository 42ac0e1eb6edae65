// libtandem-compiler.so, as the runtime sees it.
#include <llvm/IR/Module.h>

#include "binary/compiler.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/frontend/build.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/prepare.hpp"
#include "compiler/rtl/backend.hpp"
#include "compiler/session.hpp"
#include "compiler/targets.hpp"

namespace tandem::compiler {
namespace {

BuildResult logging_errors(const std::function<BuildResult(Session&)>& build) {
  try {
    return isolated(build);
  } catch (const InvalidOptions& error) {
    return {.status = BuildStatus::invalid_options, .log = std::string("error: ") + error.what() + "\n"};
  } catch (const std::runtime_error& error) {
    return {.status = BuildStatus::failure, .log = std::string("error: ") + error.what() + "\n"};
  }
}

class LlvmCompiler final : public Compiler {
 public:
  BuildResult compile(const CompileJob& job) override {
    return logging_errors([&](Session& session) { return compile_source(session, job); });
  }

  BuildResult link(std::span<const Module* const> modules, const std::string& options) override {
    return logging_errors([&](Session& session) { return link_modules(session, modules, options); });
  }

  cpu::KernelCode generate_kernel(const KernelJob& job) override {
    return isolated([&](Session& session) {
      const auto module = prepare_kernel(session.context, job.module, job.kernel.name, job.explain);
      const bool vectorize = job.vectorize && !has_flag(*module, flag_optimisation_off);
      return compiler::generate_kernel(*module, job.kernel, for_llvm(job.target), job.variant,
                                       {.vectorize = vectorize});
    });
  }

  std::string generate_data(const Module& module, const cpu::Target& target) override {
    return isolated([&](Session& session) {
      return compiler::generate_data(*prepare_data(session.context, module), for_llvm(target));
    });
  }

  std::vector<cpu::Target> cpu_targets() override { return known_targets(); }

  std::string logic_hash(const Module& module, const KernelInfo& kernel) override {
    return isolated([&](Session& session) {
      return rtl::logic_hash(*prepare_kernel(session.context, module, kernel.name), kernel);
    });
  }

  LogicPipeline generate_logic(const Module& module, const KernelInfo& kernel,
                               const std::string& verilog_name) override {
    return isolated([&](Session& session) {
      return rtl::generate_logic(*prepare_kernel(session.context, module, kernel.name), kernel, verilog_name);
    });
  }
};

}  // namespace
}  // namespace tandem::compiler

extern "C" __attribute__((visibility("default"))) tandem::Compiler* tandem_compiler() {
  static tandem::compiler::LlvmCompiler compiler;
  return &compiler;
}
