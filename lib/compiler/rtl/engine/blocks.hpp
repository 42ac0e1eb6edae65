// Cuts a trace into a pipeline for each block. A value that a later block needs waits in a small memory, at
// its tile's seat, so only the seat travels between blocks.
#pragma once

#include "compiler/rtl/engine/float_modules.hpp"
#include "compiler/rtl/engine/memories.hpp"
#include "compiler/rtl/pipeline/schedule.hpp"

namespace tandem::rtl {

// Seats beyond this many bits have their values in block RAM.
constexpr unsigned shallow_seat_bits = 6;
constexpr unsigned scratch_address_width = 22;  // more than the device has

struct BlockLogic;

struct UnitUse {
  const BlockLogic* block = nullptr;
  unsigned unit = 0;

  Bits node() const;
  unsigned start() const;
};

// The writer's operands are the seat and the value; the reader's is the seat.
struct Kept {
  unsigned width;
  UnitUse reader;
  UnitUse writer{};
  std::string id{};          // the dispatcher's wire, in the place of a writer
  bool is_register = false;  // of a loop that overlaps its passes; it is read at once
};

// A float unit that several operations of a block take turns at, through ports.
struct SharedUnit {
  const FloatModule* module;
  std::vector<unsigned> users;  // their units
};

// For each kind of operation that a block shares, how many use one unit.
using Sharing = std::map<Op, unsigned>;

struct BlockLogic {
  struct Input {
    std::string wire;
    bool is_steady;
  };

  std::string prefix;  // of its signals
  Graph graph;
  std::vector<Input> inputs;
  std::vector<Bits> outputs;  // the seat and `again`; of the steady block, its values
  std::vector<Bits> units;    // by number; null for one that is not needed
  std::vector<std::pair<unsigned, const FloatModule*>> floats;
  std::vector<SharedUnit> shared;
  unsigned turns = 1;               // at the busiest of those
  std::optional<unsigned> repeats;  // the unit that starts the next pass, where they overlap
  std::optional<Schedule> schedule;
};

struct Circuit {
  std::deque<BlockLogic> blocks;  // those of the trace, and then one for what depends on the scalars alone
  std::vector<std::vector<Kept>> tables;  // values that are written and read together share a memory
  // A port's operands are its enable and address; then a store's data, enables and any key, or an operation's
  // operands.
  std::map<const Port*, UnitUse> ports;
  bool limits_rows = false;  // then the first steady value is their share
};

void build_circuit(Circuit& circuit, Trace& trace, const std::vector<EngineMemory>& memories,
                   FloatModules& floats, llvm::ArrayRef<Sharing> sharing, unsigned seat_bits);

}  // namespace tandem::rtl
