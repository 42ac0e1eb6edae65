#include "binary/cached_compiler.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "binary/digest.hpp"
#include "binary/fields.hpp"

namespace tandem {
namespace {

struct NoCompiler : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The first page of the library holds the build ID, which the linker derives from all the rest.
std::string library_identity(const std::string& path) {
  const OpenFile file = open_for_reading(path);
  char page[4096];
  const ssize_t size = file ? read(file.descriptor(), page, sizeof page) : 0;
  return size > 0 ? digest({page, static_cast<size_t>(size)}) : std::string();
}

bool is_current(const BuildResult& result) {
  return std::ranges::all_of(result.dependencies,
                             [](const Dependency& each) { return path_state(each.path) == each.state; });
}

}  // namespace

CachedCompiler::CachedCompiler(std::string library, Cache cache, Observer* observer)
    : library_(std::move(library)),
      identity_(library_identity(library_)),
      cache_(std::move(cache)),
      observer_(observer) {}

Compiler& CachedCompiler::loaded() {
  const std::lock_guard lock(loading_);
  if (loaded_) return *loaded_;
  void* handle = dlopen(library_.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = handle ? dlsym(handle, compiler_symbol) : nullptr;
  if (!entry) throw NoCompiler(std::string("the compiler cannot be loaded: ") + dlerror());
  loaded_ = reinterpret_cast<CompilerEntry*>(entry)();
  return *loaded_;
}

std::string CachedCompiler::key_for(std::string_view purpose, std::string_view inputs) const {
  return digest(std::string(purpose) + identity_ + digest(inputs));
}

std::optional<std::string> CachedCompiler::find(const std::string& key) const {
  std::optional<std::string> bytes = cache_.find(key);
  observer_(bytes ? "found" : "missing", key);
  return bytes;
}

void CachedCompiler::store(const std::string& key, std::string_view value) const {
  observer_(cache_.store(key, value) ? "stored" : "not stored", key);
}

template <class Build>
BuildResult CachedCompiler::cached_build(const std::string& key, Build build) {
  if (const std::optional<std::string> bytes = find(key)) {
    if (auto stored = decode_if_sound<BuildResult>(*bytes); stored && is_current(*stored))
      return std::move(*stored);
  }
  try {
    BuildResult result = build(loaded());
    if (result.status == BuildStatus::success && result.repeatable) store(key, encode(result));
    return result;
  } catch (const NoCompiler& error) {
    return {.status = BuildStatus::no_compiler, .log = error.what()};
  }
}

BuildResult CachedCompiler::compile(const CompileJob& job) {
  return cached_build(key_for("compile", encode(job)), [&](Compiler& real) { return real.compile(job); });
}

BuildResult CachedCompiler::link(std::span<const Module* const> modules, const std::string& options) {
  std::string inputs = encode(options);
  for (const Module* module : modules) inputs += digest(encode(*module));
  return cached_build(key_for("link", inputs), [&](Compiler& real) { return real.link(modules, options); });
}

}  // namespace tandem
