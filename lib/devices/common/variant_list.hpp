// Finding the code that serves a launch: among what is loaded, in a program binary, or in the kernel cache.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "binary/kernel_fields.hpp"
#include "binary/variants.hpp"
#include "core/back_ends.hpp"
#include "core/settings.hpp"

namespace tandem::cpu {

// A driver adds what it needs to run the code.
struct LoadedVariant : Specialisation {
  virtual ~LoadedVariant() = default;
  const LoadedVariant* next = nullptr;
};

// Of one kernel. It only grows, at its head.
class VariantList {
 public:
  using Load = std::function<std::unique_ptr<LoadedVariant>(const Variant& wanted)>;

  ~VariantList();

  // Takes no lock. Null if the launch needs, or deserves, code that is not loaded yet.
  const LoadedVariant* find(const Variant& launch) const;
  // Calls `load`, unless another thread has just done so.
  const LoadedVariant& add(const Variant& launch, const Load& load);

 private:
  std::atomic<const LoadedVariant*> head_{nullptr};
  std::mutex growing_;
};

// Of those that are right for the launch, the one that assumes most. Null if there is none.
const KernelCode* best_variant(const MachineCode& machine_code, const KernelInfo& kernel,
                               const Variant& launch);

inline void fields(Archive& archive, Specialisation& each) { archive(each.offered, each.code); }

// Code that serves the request's `variant`. Throws std::runtime_error with a reason.
template <BackEndRequest Request>
KernelCode generate_variant(const Module& program, Request request) {
  request.dump_folder = settings().dump_folder;
  if (!request.dump_folder.empty()) return ask_compiler(program, request);

  // The variants of a kernel share an entry, so that a launch finds any that serves it.
  using Variants = std::vector<Specialisation>;
  constexpr size_t max_stored_variants = 16;
  const Variant wanted = std::exchange(request.variant, {});
  const CacheEntry entry(std::string(Request::name) + ".variants", program, encode(request));
  Variants variants = entry.find<Variants>().value_or(Variants());
  for (Specialisation& each : variants) {
    if (each.serves(wanted)) return std::move(each.code);
  }
  if (variants.size() >= max_stored_variants) variants.erase(variants.begin());
  request.variant = wanted;
  variants.push_back({wanted, ask_compiler(program, request)});
  entry.store(variants);
  return std::move(variants.back().code);
}

}  // namespace tandem::cpu
