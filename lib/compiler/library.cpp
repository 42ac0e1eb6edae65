// libtandem-compiler.so, as the runtime sees it.
#include <llvm/IR/Module.h>

#include <algorithm>

#include "binary/compiler.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/cpu/requests.hpp"
#include "compiler/frontend/build.hpp"
#include "compiler/frontend/host_variables.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/defined_behaviour.hpp"
#include "compiler/prepare.hpp"
#include "compiler/ptx/backend.hpp"
#include "compiler/requests.hpp"
#include "compiler/rtl/backend.hpp"
#include "compiler/rtl/requests.hpp"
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

void require_form(uint32_t wanted) {
  if (wanted == prepared::version) return;
  throw std::runtime_error("the driver takes version " + std::to_string(wanted) +
                           " of the prepared form, and the compiler makes version " +
                           std::to_string(prepared::version) + ": update the driver");
}

std::string answer(Session& session, const Module& program, const prepared::KernelRequest& request) {
  require_form(request.form);
  const auto module = prepare_kernel(session.context, program, request.kernel, request.keep_lines);
  // A back end outside the tree could not run these itself.
  for (llvm::Function& function : *module) narrow_vector_stores(function);
  define_behaviour(*module);
  return write_bitcode(*module);
}

std::string answer(Session& session, const Module& program, const prepared::DataRequest& request) {
  require_form(request.form);
  return write_bitcode(*prepare_data(session.context, program));
}

cpu::KernelCode answer(Session& session, const Module& program, const cpu::KernelRequest& request) {
  const auto module = prepare_kernel(session.context, program, request.kernel.name, request.explain);
  const bool vectorize = request.vectorize && !has_flag(*module, flag_optimisation_off);
  return generate_kernel(
      *module, request.kernel, for_llvm(request.target), request.variant,
      {.vectorize = vectorize, .dump_folder = request.dump_folder, .tactics = request.tactics});
}

std::string answer(Session& session, const Module& program, const cpu::DataRequest& request) {
  const auto data = prepare_data(session.context, program);
  describe_variables_to_host(*data);
  return generate_data(*data, for_llvm(request.target));
}

std::vector<cpu::Target> answer(Session&, const Module&, const cpu::TargetsRequest&) {
  return known_targets();
}

cpu::KernelCode answer(Session& session, const Module& program, const ptx::KernelRequest& request) {
  return generate_ptx(*prepare_kernel(session.context, program, request.kernel.name, false, Library::gpu),
                      request);
}

std::string answer(Session& session, const Module& program, const ptx::DataRequest& request) {
  return generate_ptx_data(*prepare_data(session.context, program), request.target);
}

std::string answer(Session& session, const Module& program, const rtl::HashRequest& request) {
  return rtl::logic_hash(session.context, program, request.kernel);
}

LogicPipeline answer(Session& session, const Module& program, const rtl::PipelineRequest& request) {
  return rtl::generate_logic(session.context, program, request);
}

struct BackEndJob {
  std::string_view name;
  std::string (*run)(Session&, const Module& program, std::string_view request);
};

template <class Request>
constexpr BackEndJob job{
    Request::name, [](Session& session, const Module& program, std::string_view request) {
      return encode<typename Request::Reply>(answer(session, program, decode<Request>(request)));
    }};

constexpr BackEndJob back_end_jobs[] = {
    job<prepared::KernelRequest>, job<prepared::DataRequest>, job<cpu::KernelRequest>,
    job<cpu::DataRequest>,        job<cpu::TargetsRequest>,   job<ptx::KernelRequest>,
    job<ptx::DataRequest>,        job<rtl::HashRequest>,      job<rtl::PipelineRequest>,
};

class LlvmCompiler final : public Compiler {
 public:
  BuildResult compile(const CompileJob& job) override {
    return logging_errors([&](Session& session) { return compile_source(session, job); });
  }

  BuildResult link(std::span<const Module* const> modules, const std::string& options) override {
    return logging_errors([&](Session& session) { return link_modules(session, modules, options); });
  }

  std::string run_back_end(std::string_view name, const Module& program, std::string_view request) override {
    const BackEndJob* found = std::ranges::find(back_end_jobs, name, &BackEndJob::name);
    if (found == std::end(back_end_jobs))
      throw std::runtime_error("no back end of this compiler has the job " + std::string(name));
    return isolated([&](Session& session) { return found->run(session, program, request); });
  }
};

}  // namespace
}  // namespace tandem::compiler

extern "C" __attribute__((visibility("default"))) tandem::Compiler* tandem_compiler() {
  static tandem::compiler::LlvmCompiler compiler;
  return &compiler;
}
