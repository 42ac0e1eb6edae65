// Stands in for compiler.cpp and trace/ in a build without the compiler, which must be small.
#include <stdexcept>

#include "core/compiler.hpp"
#include "core/trace/tracer.hpp"

namespace tandem {
namespace {

constexpr const char* reason = "this build of Tandem has no compiler: make a binary with tandem-cc";

class AbsentCompiler final : public Compiler {
 public:
  BuildResult compile(const CompileJob&) override { return refusal(); }
  BuildResult link(std::span<const Module* const>, const std::string&) override { return refusal(); }
  cpu::KernelCode generate_kernel(const KernelJob&) override { refuse(); }
  std::string generate_data(const Module&, const cpu::Target&) override { refuse(); }
  std::vector<cpu::Target> cpu_targets() override { refuse(); }
  std::string logic_hash(const Module&, const KernelInfo&) override { refuse(); }
  LogicPipeline generate_logic(const Module&, const KernelInfo&, const std::string&) override { refuse(); }

 private:
  static BuildResult refusal() { return {.status = BuildStatus::no_compiler, .log = reason}; }
  [[noreturn]] static void refuse() { throw std::runtime_error(reason); }
};

}  // namespace

Compiler& shared_compiler() {
  static Compiler& compiler = *new AbsentCompiler;
  return compiler;
}

bool compiler_available() { return false; }
std::string compiler_identity() { return {}; }
std::optional<std::string> save_source(std::string_view) { return {}; }
Dialect dialect_of(const DeviceTraits&) { return {}; }

bool tracing() { return false; }
void trace(const TraceRecord&) noexcept {}
void trace_dependency(uint64_t, uint64_t) noexcept {}

}  // namespace tandem
