// The CPU's passes as a table, and what runs it.
#pragma once

#include <span>

#include "compiler/cpu/compilation.hpp"

namespace tandem::compiler {

// What may be true of the IR between two passes. docs/compiler.md describes each.
enum Form : uint8_t {
  as_written = 1 << 0,
  defined = 1 << 1,
  inlined = 1 << 2,
  with_primitives = 1 << 3,
  normal_flow = 1 << 4,
  narrowed = 1 << 5,
  in_regions = 1 << 6,
  widened = 1 << 7,
};

enum class When : uint8_t { always, optimised, debugged, checked, with_calls };

struct Pass {
  std::string_view name;
  When when;
  uint8_t needs;
  uint8_t makes;
  uint8_t spoils;  // it keeps all other forms
  void (*run)(Compilation&);
};

std::span<const Pass> pipeline();

// Runs those that apply. Writes the IR after each into `dump_folder`, unless that is empty.
void run_passes(std::span<const Pass> passes, Compilation& compilation, const std::string& dump_folder = {});

}  // namespace tandem::compiler
