// Lays a kernel's inputs and outputs out on the ports that the shell gives it.
#pragma once

#include "binary/logic.hpp"
#include "compiler/rtl/dataflow.hpp"

namespace tandem::rtl {

// Throws a Refusal past the shell's limits.
LogicPorts lay_out_ports(const Dataflow& flow);

// The byte at which something is in its port: `scalars` if it is steady, else `in_data`.
unsigned position_of(const LogicPorts& ports, const Input& input);

}  // namespace tandem::rtl
