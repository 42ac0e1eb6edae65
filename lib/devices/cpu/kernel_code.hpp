// A kernel's machine code from the compiler or the cache, for the CPU drivers and tandem-cc.
#pragma once

#include "binary/module.hpp"
#include "compiler/cpu/requests.hpp"

namespace tandem::cpu {

// Code that serves the request's variant. Throws std::runtime_error with a reason.
KernelCode generate_kernel(const Module& program, KernelRequest request);

// The commonest kind of launch, which the vectorizer's report describes.
inline Variant usual_launch(const KernelInfo& kernel) {
  return {.compact = true, .disjoint = true, .group_size = kernel.required_group_size};
}

// The code's report under the kernel's name, in whole lines.
std::string report_on(const KernelInfo& kernel, const KernelCode& code);

}  // namespace tandem::cpu
