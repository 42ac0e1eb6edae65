// The compiler behind the cache. The library that holds LLVM is loaded on the first miss.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "binary/cache.hpp"
#include "binary/compiler.hpp"

namespace tandem {

class CachedCompiler final : public Compiler {
 public:
  // Hears of hits, misses and failed stores.
  using Observer = void(const char* event, const std::string& key);

  CachedCompiler(std::string library, Cache cache, Observer* observer);

  // The library is installed. Asking does not load it.
  bool available() const { return !identity_.empty(); }

  // Differs between any two builds of it.
  const std::string& identity() const { return identity_; }

  const Cache& cache() const { return cache_; }

  BuildResult compile(const CompileJob& job) override;
  BuildResult link(std::span<const Module* const> modules, const std::string& options) override;
  // Not cached here, since only the caller knows which stored replies serve a request.
  std::string run_back_end(std::string_view name, const Module& program, std::string_view request) override {
    return loaded().run_back_end(name, program, request);
  }

  // This compiler's entries in the cache.
  std::string key_for(std::string_view purpose, std::string_view inputs) const;
  std::optional<std::string> find(const std::string& key) const;
  void store(const std::string& key, std::string_view value) const;

 private:
  Compiler& loaded();

  template <class Build>
  BuildResult cached_build(const std::string& key, Build build);

  std::string library_;
  std::string identity_;
  Cache cache_;
  Observer* observer_;
  std::mutex loading_;
  Compiler* loaded_ = nullptr;
};

}  // namespace tandem
