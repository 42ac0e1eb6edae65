#include "devices/cpu/kernel_code.hpp"

#include <utility>

#include "devices/common/variant_list.hpp"

namespace tandem::cpu {

KernelCode generate_kernel(const Module& program, KernelRequest request) {
  return generate_variant(program, std::move(request));
}

std::string report_on(const KernelInfo& kernel, const KernelCode& code) {
  return "kernel " + kernel.name + ":\n" + code.report + (code.report.ends_with('\n') ? "" : "\n");
}

}  // namespace tandem::cpu
