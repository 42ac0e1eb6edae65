// Identities that make the logic smaller and bring different spellings to one form.
#pragma once

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// A node that computes the same as `draft`, or none. A commutative draft has its constant second.
Bits simplify(const Node& draft);

}  // namespace tandem::rtl
