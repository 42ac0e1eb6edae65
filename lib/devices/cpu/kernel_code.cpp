#include "devices/cpu/kernel_code.hpp"

#include <utility>

#include "binary/variants.hpp"
#include "core/back_ends.hpp"
#include "core/settings.hpp"

namespace tandem::cpu {

static void fields(Archive& archive, Specialisation& each) { archive(each.offered, each.code); }

KernelCode generate_kernel(const Module& program, KernelRequest request) {
  request.dump_folder = settings().dump_folder;
  if (!request.dump_folder.empty()) return ask_compiler(program, request);

  // The variants of a kernel share an entry, so that a launch finds any that serves it.
  using Variants = std::vector<Specialisation>;
  constexpr size_t max_stored_variants = 16;
  const Variant wanted = std::exchange(request.variant, {});
  const CacheEntry entry("cpu.variants", program, encode(request));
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

std::string report_on(const KernelInfo& kernel, const KernelCode& code) {
  return "kernel " + kernel.name + ":\n" + code.report + (code.report.ends_with('\n') ? "" : "\n");
}

}  // namespace tandem::cpu
