// What the logic on a board computes. xillybus-bitstream/shell/manifest.xsd is the schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "binary/kernel_info.hpp"
#include "binary/logic.hpp"
#include "devices/xillybus/link.hpp"

namespace tandem::xillybus {

// Moves an offset by a multiple of a value argument, as in[i + width] needs.
struct Shift {
  size_t argument = 0;
  int32_t scale = 0;

  bool operator==(const Shift&) const = default;
};

// The work-item with global id g has the bytes [offset + g * stride, + span) of the argument's buffer.
struct StreamLayout {
  size_t argument = 0;
  int64_t offset = 0;
  uint32_t stride = 0;
  uint32_t span = 0;
  bool from_launch = false;  // g counts from the launch's global offset
  std::optional<Shift> shift{};

  bool operator==(const StreamLayout&) const = default;
};

// Some bytes of a kernel's scalars or results, and what they stand for.
struct Field {
  enum class Kind : uint8_t { value, buffer, global_offset, global_size, local_size, groups };

  Kind kind = Kind::value;
  size_t at = 0;
  size_t bytes = 0;
  size_t argument = 0;
  int64_t offset = 0;  // in a buffer
  std::optional<Shift> shift{};

  bool operator==(const Field&) const = default;
};

// Users' own logic, wired straight to two device files.
struct PlainLogic {
  std::string write_file;
  std::string read_file;
  size_t word_bytes = 4;
  Bytes test_input;
  Bytes test_output;
};

// How a range of more than one row is run.
enum class Rows : uint8_t { refused, by_logic, one_by_one, joined };

struct LogicKernel {
  KernelInfo info;
  std::string hash;  // or several, with spaces between
  uint64_t id_limit = uint64_t{1} << 31;
  std::vector<std::vector<size_t>> may_overlap;  // by argument
  std::vector<StreamLayout> inputs;
  std::vector<StreamLayout> outputs;
  std::vector<Field> scalars;
  std::vector<Field> results;

  LogicEngine engine{};

  bool is_engine() const { return engine.lanes != 0; }

  Rows rows = Rows::refused;  // for the program that it stands for
  uint32_t number = 0;        // in the shell
  std::optional<PlainLogic> plain;
};

struct Manifest {
  uint32_t version = 1;
  bool has_shell = false;
  std::vector<LogicKernel> shell_kernels;
  std::vector<LogicKernel> plain_kernels;
};

// A refusal starts with `name` and the line.
Manifest parse_manifest(std::string_view text, const std::string& name);
Manifest read_manifest(const std::string& path);

}  // namespace tandem::xillybus
