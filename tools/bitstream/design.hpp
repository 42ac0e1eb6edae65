// Kernels and the shell around them, as one design for an XC7Z020.
#pragma once

#include <optional>

#include "binary/logic.hpp"
#include "binary/module.hpp"

namespace tandem::bitstream {

inline constexpr CellCounts xc7z020{
    .luts = 53'200, .flip_flops = 106'400, .dsps = 220, .half_block_rams = 280};

// An allowance for the vendor's core and the board's own logic, which the user adds.
inline constexpr CellCounts vendor_logic{.luts = 6'000, .flip_flops = 6'000, .half_block_rams = 12};

// What a design may take. A full device does not route, so a tenth of it stays free.
inline constexpr CellCounts room{
    .luts = xc7z020.luts * 9 / 10 - vendor_logic.luts,
    .flip_flops = xc7z020.flip_flops * 9 / 10 - vendor_logic.flip_flops,
    .dsps = xc7z020.dsps * 9 / 10 - vendor_logic.dsps,
    .half_block_rams = xc7z020.half_block_rams * 9 / 10 - vendor_logic.half_block_rams};

struct Kernel {
  const Module* program;
  KernelInfo info;
  std::string module_name;
  LogicPipeline pipeline;
  unsigned lanes = 1;                     // copies of the pipeline
  std::optional<CellCounts> synthesised;  // of one copy

  bool is_engine() const { return pipeline.engine.lanes != 0; }
  CellCounts cells() const { return synthesised.value_or(pipeline.estimate); }
};

struct Design {
  std::vector<Kernel> kernels;
  std::optional<CellCounts> synthesised;  // of everything in the folder
  std::optional<double> longest_path_ns;  // through cells alone, by Yosys

  size_t engine_count() const;
  // Engines have no use for the shell's memory.
  uint32_t memory_bytes() const { return engine_count() == kernels.size() ? 64 : 262144; }

  // What the shell is sized for: the most that any kernel has, and at least one.
  size_t most(size_t (*measure)(const LogicPorts&)) const;

  // Without the vendor's logic.
  CellCounts cells() const;
};

size_t input_count(const LogicPorts& ports);
size_t output_count(const LogicPorts& ports);
size_t scalar_words(const LogicPorts& ports);
size_t result_words(const LogicPorts& ports);

// A Verilog identifier for the kernel that no module of the design has yet.
std::string module_name_for(const Design& design, const std::string& kernel);

// Copies narrow kernels until they fill the 32-bit link, as far as there is room.
void choose_lanes(Design& design);

bool fits(const Design& design);

// What the kernel may take if it shares what is free with that many engines, itself included.
CellCounts share_of_room(const Design& design, const Kernel& kernel, size_t sharers);

// Throws a Refusal that names the largest kernel. `slack` multiplies the device's LUTs and
// flip-flops, for an estimate that synthesis will still correct.
void require_fit(const Design& design, unsigned slack = 1);

}  // namespace tandem::bitstream
