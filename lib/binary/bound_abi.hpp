// How compiled CPU kernels tell the most that a launch can cost, before it runs.
#pragma once

#include "binary/cpu_abi.hpp"

namespace tandem::cpu {

// The object defines this only if the compiler has proved that the kernel ends whatever memory holds, so such
// a kernel cannot wait for anything.
inline constexpr const char* bound_symbol = "tandem.bound";

// At least as many steps as any one work-item takes; UINT64_MAX for more than can be counted. A step is about
// one scalar instruction. Only the arguments that are values are read, and of the group only `enqueued_size`,
// `count`, `global_size`, `global_offset` and `dimensions`.
using Bound = uint64_t(const std::byte* arguments, const WorkGroup* group);

}  // namespace tandem::cpu
