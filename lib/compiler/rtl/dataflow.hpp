// What one work-item of a kernel computes: its stores and reductions, as a graph over what it reads.
#pragma once

#include <compare>
#include <map>
#include <memory>
#include <set>

#include "binary/kernel_info.hpp"
#include "binary/logic.hpp"
#include "compiler/rtl/graph/graph.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {

// The driver refuses ranges whose ids need more.
constexpr unsigned id_bits = 31;

// How an address moves from one work-item to the next, and with the arguments.
struct Pace {
  unsigned stride = 0;       // in bytes; 0 for a fixed address
  bool from_launch = false;  // counted from the launch's first work-item, not from id 0
  LogicShift shift;

  auto operator<=>(const Pace&) const = default;
};

// Bytes of an argument: of its value, or of the buffer that it points to.
struct Place {
  unsigned argument = 0;
  Pace pace;
  int64_t offset = 0;

  auto operator<=>(const Place&) const = default;
};

struct Input {
  // Kernel hashes include these numbers.
  enum class Kind : uint8_t {
    global_id = 0,
    index = 1,  // the global id less the global offset
    global_offset = 2,
    global_size = 3,
    local_size = 4,
    groups = 5,
    value = 6,
    buffer = 7,
    // No logic has these two; a kernel whose results need them is refused.
    address = 8,  // of the memory object whose number is `place.argument`
    atomic_result = 9,
  };

  Kind kind;
  unsigned width;
  Place place;

  // The same for all work-items of a launch.
  bool is_steady() const { return kind != Kind::global_id && kind != Kind::index && place.pace.stride == 0; }

  auto operator<=>(const Input&) const = default;
};

struct Store {
  Place place;
  Bits value;
  Bits enable;
};

struct Reduction {
  Place place;
  Op op;
  Bits value;  // neutral for the work-items that take no part
};

class Dataflow {
 public:
  explicit Dataflow(KernelInfo info) : kernel(std::move(info)) {}

  Graph& graph() const { return *graph_; }
  Bits read(const Input& input);
  const Input& input_of(Bits node) const { return inputs_[node->parameter]; }

  std::vector<Bits> outputs() const;
  void replace_outputs(llvm::ArrayRef<Bits> values);  // in the order of `outputs`

  [[noreturn]] void refuse(const std::string& reason, unsigned origin = 0) const;

  KernelInfo kernel;
  std::vector<SourceLine> origins;  // the first is the kernel's own line
  std::vector<Store> stores;        // by place; no two overlap
  std::vector<Reduction> reductions;
  std::map<unsigned, std::set<unsigned>> may_overlap;  // per written argument, those read only before it is
  bool asks_beyond_row = false;  // for an id or a size, and takes it that the range has one row

 private:
  std::unique_ptr<Graph> graph_ = std::make_unique<Graph>();
  std::vector<Input> inputs_;
  std::map<Input, unsigned> input_numbers_;
};

}  // namespace tandem::rtl
