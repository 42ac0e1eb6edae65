#include "core/compiler.hpp"

#include <algorithm>

#include "binary/cached_compiler.hpp"
#include "binary/digest.hpp"
#include "core/back_ends.hpp"
#include "core/extensions.hpp"
#include "core/fork.hpp"
#include "core/log.hpp"
#include "core/platform.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

// PoCL may use the same root, so we keep to a folder of our own.
std::string cache_folder() {
  const Settings& given = settings();
  if (!given.use_cache) return {};
  if (!given.cache_root.empty()) return given.cache_root + "/tandem";
  if (given.user_cache_root.starts_with('/')) return given.user_cache_root + "/tandem";
  if (given.home.starts_with('/')) return given.home + "/.cache/tandem";
  return {};
}

uint64_t cache_bytes() {
  constexpr uint64_t default_mib = 1024;
  const uint64_t mib = settings().cache_limit_mib;
  return (mib ? std::min<uint64_t>(mib, UINT32_MAX) : default_mib) << 20;
}

void log_cache_event(const char* event, const std::string& key) {
  if (logging(Topic::cache)) log(Topic::cache, "%s: %s/%s", event, cache_folder().c_str(), key.c_str());
}

CachedCompiler& cached_compiler() {
  // Never destroyed: another thread may still be building when the process exits.
  static auto* compiler = new CachedCompiler(module_directory() + "/libtandem-compiler.so",
                                             Cache(cache_folder(), cache_bytes()), log_cache_event);
  return *compiler;
}

}  // namespace

Compiler& shared_compiler() { return cached_compiler(); }

std::string run_back_end(std::string_view name, const Module& program, std::string_view request) {
  const ForkDelay delay;
  return cached_compiler().run_back_end(name, program, request);
}

CacheEntry::CacheEntry(std::string_view name, const Module& program, std::string_view request)
    : key_(cached_compiler().key_for(name, digest(program.bitcode).append(request))) {}

std::optional<std::string> CacheEntry::find_bytes() const { return cached_compiler().find(key_); }

void CacheEntry::store_bytes(std::string_view bytes) const { cached_compiler().store(key_, bytes); }

bool compiler_available() { return cached_compiler().available(); }

std::string compiler_identity() { return cached_compiler().identity(); }

std::optional<std::string> save_source(std::string_view source) {
  return cached_compiler().cache().publish(source, ".cl");
}

Dialect dialect_of(const DeviceTraits& traits) {
  return {.address_bits = traits.address_bits,
          .device_version = traits.version,
          .language_version = settings().ignore_language_limit ? UINT32_MAX : traits.version,
          .extensions = offered_extensions(traits.extensions).language_names(),
          .embedded_profile = traits.embedded_profile,
          .max_variable_bytes = traits.max_global_variable_bytes};
}

}  // namespace tandem
