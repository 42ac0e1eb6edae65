#include <fmt/format.h>

#include <algorithm>

#include "bitstream/documents.hpp"

namespace tandem::bitstream {

std::string report_text(const Design& design) {
  size_t name_width = 18;
  for (const Kernel& kernel : design.kernels) name_width = std::max(name_width, kernel.info.name.size());
  std::string text;
  const auto row = [&](const std::string& name, const std::string& timing, const CellCounts& cells) {
    text += fmt::format("{:{}} {:26} {:7} {:10} {:4} {:9.1f}\n", name, name_width, timing, cells.luts,
                        cells.flip_flops, cells.dsps, cells.half_block_rams / 2.0);
  };

  text += fmt::format("{:{}} Stages Longest stage Lanes    LUTs Flip-flops DSPs Block RAM\n", "Kernel",
                      name_width);
  CellCounts rest = design.cells();
  for (const Kernel& kernel : design.kernels) {
    CellCounts cells;
    cells.add(kernel.cells(), kernel.lanes);
    rest.add(cells, -1);
    row(kernel.info.name,
        fmt::format("{:6} {:10.1f} ns {:5}", kernel.pipeline.stages, kernel.pipeline.longest_stage_ns,
                    kernel.is_engine() ? kernel.pipeline.engine.lanes : kernel.lanes),
        cells);
  }
  row("Shell and adapters", "", rest);
  row("Total", "", design.cells());
  row("XC7Z020", "", xc7z020);
  row("Kept for Xillybus", "", vendor_logic);
  row("Room that routes", "", room);

  for (const Kernel& kernel : design.kernels) {
    if (kernel.is_engine()) text += fmt::format("\n{}: {}", kernel.info.name, kernel.pipeline.engine.report);
    if (kernel.is_engine() && kernel.synthesised)
      text += fmt::format("  the estimate was {} LUTs\n", kernel.pipeline.estimate.luts);
  }

  text += design.synthesised ? "\nCells are counted by Yosys (synth_xilinx -family xc7), for all lanes.\n"
                             : "\nCells are estimated, for all lanes: Yosys did not run.\n";
  if (design.longest_path_ns) {
    text +=
        fmt::format("Yosys's sta finds a longest path of {:.1f} ns through cells alone, without routing.\n",
                    *design.longest_path_ns);
  }
  if (design.engine_count())
    text += "A loop's interval is the clocks from one tile's pass to the next tile's.\n";
  text += "Stage times come from a delay model; the clock is 10 ns.\n";
  text += "Only Vivado's place and route can confirm that the design fits and meets timing.\n";
  return text;
}

}  // namespace tandem::bitstream
