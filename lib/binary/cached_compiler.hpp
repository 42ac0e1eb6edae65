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
  cpu::KernelCode generate_kernel(const KernelJob& job) override;
  std::string generate_data(const Module& module, const cpu::Target& target) override;
  std::vector<cpu::Target> cpu_targets() override { return loaded().cpu_targets(); }
  std::string logic_hash(const Module& module, const KernelInfo& kernel) override;
  LogicPipeline generate_logic(const Module& module, const KernelInfo& kernel,
                               const std::string& verilog_name) override {
    return loaded().generate_logic(module, kernel, verilog_name);
  }

 private:
  Compiler& loaded();

  std::string key_for(const char* purpose, const std::string& inputs) const;
  template <class T>
  std::optional<T> find(const std::string& key) const;
  void store(const std::string& key, const std::string& value) const;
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
