#include "binary/cached_compiler.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "binary/digest.hpp"
#include "binary/fields.hpp"
#include "binary/variants.hpp"

namespace tandem {

namespace cpu {
static void fields(Archive& archive, Specialisation& each) { archive(each.offered, each.code); }
}  // namespace cpu

namespace {

// The variants of a kernel share an entry, so that a launch finds any that serves it.
constexpr size_t max_stored_variants = 16;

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

std::string CachedCompiler::key_for(const char* purpose, const std::string& inputs) const {
  return digest(purpose + identity_ + digest(inputs));
}

template <class T>
std::optional<T> CachedCompiler::find(const std::string& key) const {
  const std::optional<std::string> bytes = cache_.find(key);
  observer_(bytes ? "found" : "missing", key);
  try {
    if (bytes) return decode<T>(*bytes);
  } catch (const FormatError&) {
    observer_("unreadable", key);
  }
  return {};
}

void CachedCompiler::store(const std::string& key, const std::string& value) const {
  observer_(cache_.store(key, value) ? "stored" : "not stored", key);
}

template <class Build>
BuildResult CachedCompiler::cached_build(const std::string& key, Build build) {
  if (auto stored = find<BuildResult>(key); stored && is_current(*stored)) return std::move(*stored);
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

cpu::KernelCode CachedCompiler::generate_kernel(const KernelJob& job) {
  using Variants = std::vector<cpu::Specialisation>;
  const std::string key = key_for(
      "kernel", encode(digest(job.module.bitcode), job.kernel, job.target, job.vectorize, job.explain));
  Variants variants = find<Variants>(key).value_or(Variants());
  for (cpu::Specialisation& each : variants) {
    if (each.serves(job.variant)) return std::move(each.code);
  }
  if (variants.size() >= max_stored_variants) variants.erase(variants.begin());
  variants.push_back({job.variant, loaded().generate_kernel(job)});
  store(key, encode(variants));
  return std::move(variants.back().code);
}

std::string CachedCompiler::generate_data(const Module& module, const cpu::Target& target) {
  const std::string key = key_for("data", encode(digest(module.bitcode), target));
  if (auto stored = find<std::string>(key)) return std::move(*stored);
  std::string object = loaded().generate_data(module, target);
  store(key, encode(object));
  return object;
}

std::string CachedCompiler::logic_hash(const Module& module, const KernelInfo& kernel) {
  const std::string key = key_for("logic", encode(digest(module.bitcode), kernel));
  if (auto stored = find<std::string>(key)) return std::move(*stored);
  std::string hash = loaded().logic_hash(module, kernel);
  store(key, encode(hash));
  return hash;
}

}  // namespace tandem
