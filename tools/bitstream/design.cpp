#include "bitstream/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "bitstream/refusal.hpp"

namespace tandem::bitstream {
namespace {

constexpr unsigned link_bytes = 4;

struct Resource {
  const char* name;
  uint64_t CellCounts::* count;
  bool is_exact;  // in an estimate
};

constexpr Resource resources[] = {{"DSP blocks", &CellCounts::dsps, true},
                                  {"LUTs", &CellCounts::luts, false},
                                  {"flip-flops", &CellCounts::flip_flops, false},
                                  {"18-kbit block RAMs", &CellCounts::half_block_rams, false}};

uint64_t room_for(const Resource& resource) { return room.*resource.count; }

unsigned bytes_per_item(const std::vector<LogicStream>& streams) {
  unsigned bytes = 0;
  for (const LogicStream& stream : streams) bytes += stream.stride;
  return bytes;
}

// The adapter's windows, gearboxes and queue of finished work-items.
CellCounts adapter_estimate(const Kernel& kernel) {
  const LogicPorts& ports = kernel.pipeline.ports;
  const uint64_t streams = ports.inputs.size() + ports.outputs.size();
  const uint64_t moving_bits =
      9 * kernel.lanes * (bytes_per_item(ports.inputs) + bytes_per_item(ports.outputs));
  const uint64_t queue_luts = 6 * kernel.lanes * ports.output_bytes * (kernel.pipeline.stages / 32 + 1);
  return {.luts = 100 + 50 * streams + 2 * moving_bits + queue_luts,
          .flip_flops = 100 + 2 * moving_bits + 8 * ports.input_bytes};
}

CellCounts shell_estimate(const Design& design) {
  constexpr uint64_t memory_rams = 128;
  const uint64_t scalar_bits = 32 * design.most(scalar_words);
  if (design.engine_count() == design.kernels.size()) return {1650, 900 + scalar_bits, 0, 3};
  const uint64_t streams = design.most(input_count) + design.most(output_count);
  return {.luts = (design.engine_count() ? 1800 : 1500) + 250 * streams + 16 * design.most(result_words),
          .flip_flops = 1000 + 200 * streams + scalar_bits,
          .half_block_rams = memory_rams + 4 + streams};
}

}  // namespace

size_t input_count(const LogicPorts& ports) { return ports.inputs.size(); }
size_t output_count(const LogicPorts& ports) { return ports.outputs.size(); }
size_t scalar_words(const LogicPorts& ports) { return ports.scalar_words; }
size_t result_words(const LogicPorts& ports) { return ports.result_words; }

size_t Design::most(size_t (*measure)(const LogicPorts&)) const {
  size_t largest = 1;
  for (const Kernel& kernel : kernels) largest = std::max(largest, measure(kernel.pipeline.ports));
  return largest;
}

size_t Design::engine_count() const { return std::ranges::count_if(kernels, &Kernel::is_engine); }

CellCounts Design::cells() const {
  if (synthesised) return *synthesised;
  CellCounts total = shell_estimate(*this);
  for (const Kernel& kernel : kernels) {
    total.add(kernel.cells(), kernel.lanes);
    if (!kernel.is_engine()) total.add(adapter_estimate(kernel));
  }
  return total;
}

// In lower case, since it is a file's name too and the folder may travel to Windows.
std::string module_name_for(const Design& design, const std::string& kernel) {
  std::string name = "kernel_";
  for (unsigned char c : kernel.substr(0, 64)) name += c < 128 && std::isalnum(c) ? std::tolower(c) : '_';
  const auto is_taken = [&] { return std::ranges::count(design.kernels, name, &Kernel::module_name) != 0; };
  while (is_taken()) name += "_" + std::to_string(design.kernels.size());
  return name;
}

void choose_lanes(Design& design) {
  // Only three quarters of the room are given away, since these are estimates.
  const auto is_comfortable = [&] {
    const CellCounts cells = design.cells();
    return std::ranges::all_of(resources, [&](const Resource& resource) {
      return cells.*resource.count <= room_for(resource) * (resource.is_exact ? 4 : 3) / 4;
    });
  };
  for (Kernel& kernel : design.kernels) {
    const LogicPorts& ports = kernel.pipeline.ports;
    const unsigned bytes = std::max(bytes_per_item(ports.inputs), bytes_per_item(ports.outputs));
    if (bytes == 0) continue;
    while (ports.results.empty() && kernel.lanes * bytes < link_bytes) kernel.lanes *= 2;
    while (kernel.lanes > 1 && !is_comfortable()) kernel.lanes /= 2;
  }
}

bool fits(const Design& design) {
  const CellCounts cells = design.cells();
  return std::ranges::all_of(
      resources, [&](const Resource& resource) { return cells.*resource.count <= room_for(resource); });
}

CellCounts share_of_room(const Design& design, const Kernel& kernel, size_t sharers) {
  const CellCounts taken = design.cells();
  CellCounts share;
  for (const Resource& resource : resources) {
    const double free = static_cast<double>(room_for(resource)) - taken.*resource.count;
    const double own = kernel.cells().*resource.count;
    // The compiler goes by estimates, which synthesis may have corrected.
    const double correction = own == 0 ? 1 : kernel.pipeline.estimate.*resource.count / own;
    share.*resource.count = std::max((own + free / sharers) * correction, 0.0);
  }
  return share;
}

void require_fit(const Design& design, unsigned slack) {
  const CellCounts cells = design.cells();
  for (const Resource& resource : resources) {
    if (cells.*resource.count <= room_for(resource) * (resource.is_exact ? 1 : slack)) continue;
    const auto share = [&](const Kernel& kernel) { return kernel.cells().*resource.count * kernel.lanes; };
    const Kernel& largest = *std::ranges::max_element(design.kernels, {}, share);
    throw Refusal(fmt::format(
        "{}: error: the design cannot fit an XC7Z020: it needs {} {} ({}), and there is room for {}; the "
        "largest kernel, '{}', takes {}; choose fewer kernels with --kernel, unroll less, or use smaller "
        "arrays",
        largest.pipeline.source_line, cells.*resource.count, resource.name,
        design.synthesised ? "by Yosys" : "estimated", room_for(resource), largest.info.name,
        share(largest)));
  }
}

}  // namespace tandem::bitstream
