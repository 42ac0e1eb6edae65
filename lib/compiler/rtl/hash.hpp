// Identifies what a kernel computes, so that a program can be matched with logic made earlier.
#pragma once

#include "compiler/rtl/dataflow.hpp"

namespace tandem::rtl {

// Kernels with one hash can stand in for each other. Names, lines, and the spelling of control flow, sums,
// bitwise chains and integer promotions do not count. Users' bitstreams hold these: they must not change.
std::string hash_of(const Dataflow& flow);

}  // namespace tandem::rtl
