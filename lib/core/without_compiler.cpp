// Stands in for compiler.cpp and trace/ in a build without the compiler, which must be small.
#include <stdexcept>

#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/trace/tracer.hpp"

namespace tandem {
namespace {

constexpr const char* reason = "this build of Tandem has no compiler: make a binary with tandem-cc";

[[noreturn]] void refuse() { throw std::runtime_error(reason); }

class AbsentCompiler final : public Compiler {
 public:
  BuildResult compile(const CompileJob&) override { return refusal(); }
  BuildResult link(std::span<const Module* const>, const std::string&) override { return refusal(); }
  std::string run_back_end(std::string_view, const Module&, std::string_view) override { refuse(); }

 private:
  static BuildResult refusal() { return {.status = BuildStatus::no_compiler, .log = reason}; }
};

}  // namespace

Compiler& shared_compiler() {
  static Compiler& compiler = *new AbsentCompiler;
  return compiler;
}

std::string run_back_end(std::string_view, const Module&, std::string_view) { refuse(); }

CacheEntry::CacheEntry(std::string_view, const Module&, std::string_view) {}
std::optional<std::string> CacheEntry::find_bytes() const { return {}; }
void CacheEntry::store_bytes(std::string_view) const {}

bool compiler_available() { return false; }
std::string compiler_identity() { return {}; }
std::optional<std::string> save_source(std::string_view) { return {}; }
Dialect dialect_of(const DeviceTraits&) { return {}; }

bool tracing() { return false; }
void trace(const TraceRecord&) noexcept {}
void trace_dependency(uint64_t, uint64_t) noexcept {}

}  // namespace tandem
