// A kernel as logic: what the compiler gives to the tool that puts a design together.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tandem {

// What kernels may use in logic. The driver offers it and tandem-cc compiles for it, so they see one program.
inline constexpr const char* logic_extensions[] = {"cl_khr_byte_addressable_store",
                                                   "cl_khr_global_int32_base_atomics",
                                                   "cl_khr_global_int32_extended_atomics",
                                                   "cl_khr_local_int32_base_atomics",
                                                   "cl_khr_local_int32_extended_atomics",
                                                   "cl_khr_int64_base_atomics",
                                                   "cl_khr_int64_extended_atomics",
                                                   "cles_khr_int64",
                                                   "__opencl_c_int64"};

// Offered with a manifest of version 3 on. Earlier logic was made from programs that did not see its macro.
inline constexpr const char* logic_half_extension = "cl_khr_fp16";
inline constexpr uint32_t logic_manifest_version = 3;

// Moves an offset by `scale` times the first four bytes of a value argument, modulo 2^32.
struct LogicShift {
  uint32_t argument = 0;
  int32_t scale = 0;

  auto operator<=>(const LogicShift&) const = default;
};

// Work-item g has the bytes from offset + g * stride of a buffer.
struct LogicStream {
  uint32_t argument = 0;
  int64_t offset = 0;
  uint32_t stride = 0;
  uint32_t span = 0;
  bool from_launch = false;  // g counts from the global offset
  LogicShift shift;
};

// Bytes at position `at` of a kernel's `scalars` or `results` port.
struct LogicField {
  enum class Kind : uint8_t { value, buffer, global_offset, global_size, local_size, groups };

  Kind kind = Kind::value;
  uint32_t argument = 0;
  int64_t offset = 0;  // in the buffer
  uint32_t bytes = 0;
  uint32_t at = 0;
  LogicShift shift;
};

struct LogicPorts {
  std::vector<LogicStream> inputs;
  std::vector<LogicStream> outputs;
  std::vector<LogicField> scalars;
  std::vector<LogicField> results;

  // The ports' sizes, which are never zero.
  uint32_t input_bytes = 1;
  uint32_t output_bytes = 1;
  uint32_t scalar_words = 1;
  uint32_t result_words = 1;
};

// Of a Xilinx 7-series device.
struct CellCounts {
  uint64_t luts = 0;
  uint64_t flip_flops = 0;
  uint64_t dsps = 0;
  uint64_t half_block_rams = 0;  // RAMB18

  void add(const CellCounts& other, uint64_t times = 1) {
    luts += other.luts * times;
    flip_flops += other.flip_flops * times;
    dsps += other.dsps * times;
    half_block_rams += other.half_block_rams * times;
  }
};

// Of a work-group, and the room that each `local` argument has, unless a design has more.
inline constexpr uint32_t logic_local_bytes = 32768;
inline constexpr uint32_t logic_most_local_bytes = 480 << 10;
inline constexpr uint32_t logic_page_bytes = 1024;
// The unit of a work-group's share of a `local` argument's room.
inline constexpr uint32_t logic_local_unit = 256;

// The first words of an engine's scalars. Bitstreams rely on them: docs/fpga-manifest.md.
struct EngineLaunch {
  std::array<uint32_t, 3> offset, last_first_id, local_size;
  uint32_t tail_lanes, seat_shift, last_tile, slots;
  std::array<uint32_t, 3> global_size, groups;
  uint32_t dimensions;
};

// What an engine needs of its work-groups.
enum class EngineGroups : uint8_t { none, ids, cooperation };

struct EngineArgument {
  uint32_t at = 0;      // in the scalars
  uint32_t frames = 0;  // of a buffer that is read
  uint32_t pages = 0;   // of it, that the logic can tell apart; zero for all
  bool is_written = false;
};

// A kernel with loops or memories, which tiles of work-items travel through.
struct LogicEngine {
  uint32_t lanes = 0;  // zero for a kernel that is a plain pipeline
  uint32_t seats = 0;  // tiles under way
  uint32_t slots = 0;  // work-groups under way
  EngineGroups groups = EngineGroups::none;
  std::vector<EngineArgument> arguments;
  std::string report;
  uint32_t local_argument_bytes = logic_local_bytes;
  uint32_t id_limit = INT32_MAX;
  uint32_t lane_dimension = 0;  // the logic calls it 0, and the others follow in their order
};

// From the order of a kernel's dimensions to that of its engine's.
template <class Size>
void put_first(std::array<Size, 3>& sizes, uint32_t lane_dimension) {
  for (uint32_t d = lane_dimension; d > 0; --d) std::swap(sizes[d], sizes[d - 1]);
}

// Logic that matches a kernel by the hash of version 1 alone runs one dimension. The kernel's hash with one
// of these in the place of "1:" says how to run more: each row does the same, or the rows are joined into
// one.
inline constexpr std::string_view hash_of_equal_rows = "1e:", hash_of_joined_rows = "1j:";

struct LogicPipeline {
  std::string source_line;  // "file:line"
  std::string hash;         // one of each version that can describe it, with spaces between
  std::string verilog;
  LogicPorts ports;
  std::map<uint32_t, std::set<uint32_t>> may_overlap;  // per written argument, those read only before it is
  uint32_t stages = 0;
  double longest_stage_ns = 0;  // by the delay model, with the registers' own delay
  CellCounts estimate;
  LogicEngine engine;
};

}  // namespace tandem
