// A dataflow graph over bit vectors. Equal expressions are one node, and operands come before their users.
#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/ConstantRange.h>

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

namespace tandem::rtl {

enum class Op : uint8_t {
  // Wiring, which costs nothing.
  constant,
  input,   // parameter: its number
  slice,   // parameter: the lowest bit
  concat,  // the lowest part first
  sign_extend,

  // Cells, each of which fits in a pipeline stage.
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  select,  // condition, if true, if false
  equal,
  less_unsigned,
  less_signed,
  shift_left,  // the amount has any width
  shift_right,
  shift_right_signed,
  dsp_multiply,  // the whole product of signed operands of at most 25 and 18 bits
  table,         // parameter: its number

  unit,  // something with stages or effects of its own; parameter: its number

  // Operations that `expand` builds from cells.
  multiply,
  divide_unsigned,  // by zero: all ones, with the dividend as remainder
  divide_signed,
  remainder_unsigned,
  remainder_signed,
  min_unsigned,
  min_signed,
  max_unsigned,
  max_signed,
  leading_zeros,
  count_ones,
  float_add,  // every NaN result is `quiet_nan`
  float_multiply,
  float_multiply_add,
  float_divide,
  float_root,
  float_round,  // parameter of this and the next two: an llvm::RoundingMode
  float_from_unsigned,
  float_from_signed,
  float_to_unsigned,  // towards zero, saturating; NaN gives 0
  float_to_signed,
};

constexpr uint32_t quiet_nan = 0x7fc00000;

constexpr bool is_wiring(Op op) { return op <= Op::sign_extend; }
bool is_commutative(Op op);  // in its first two operands
const char* name_of(Op op);

class Graph;
struct Node;

// A node, as a value to compute with. The operations are in bits.hpp.
class Bits {
 public:
  Bits() = default;
  explicit Bits(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  const Node& operator*() const { return *node_; }
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Bits&) const = default;  // the same node, not a comparison in the logic

 private:
  const Node* node_ = nullptr;
};

struct Node {
  Graph* graph;
  Op op;
  unsigned width;
  unsigned parameter;
  llvm::SmallVector<Bits, 3> operands;
  llvm::ConstantRange range;  // holds every value that it can take
  unsigned id;
  unsigned depth;
  unsigned origin;  // the graph's origin when it was made

  bool is_constant() const { return op == Op::constant; }
  const llvm::APInt& value() const { return range.getLower(); }
  unsigned unsigned_bits() const { return std::max(range.getActiveBits(), 1U); }
  unsigned signed_bits() const { return range.getMinSignedBits(); }
};

using Table = std::vector<llvm::APInt>;  // has an entry for every value of its index

using Picoseconds = unsigned;

struct UnitTiming {
  unsigned wired = 0;     // operands; it only starts after the rest
  Picoseconds setup = 0;  // what it needs of the stage in which it starts
  unsigned latency = 0;   // stages
  Picoseconds delay = 0;  // of its result, in that stage
  bool is_late = false;   // it starts as late as its users allow
  bool follows = false;   // nothing waits for it, so it may start later if its operands do
};

class Graph {
 public:
  static constexpr unsigned max_nodes = 500'000;
  static constexpr unsigned max_depth = 10'000;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Bits constant(const llvm::APInt& value);
  Bits constant(unsigned width, int64_t value);
  Bits input(unsigned number, unsigned width);
  Bits lookup(Table table, Bits index);
  Bits unit(unsigned width, llvm::ArrayRef<Bits> operands, const UnitTiming& timing);  // always a new one

  // The simplest node known to compute this. Throws a Refusal past the limits above.
  Bits make(Op op, unsigned width, llvm::ArrayRef<Bits> operands, unsigned parameter = 0);

  const Table& table(unsigned number) const { return tables_[number]; }
  const UnitTiming& timing(unsigned unit) const { return units_[unit]; }
  unsigned size() const { return nodes_.size(); }

  // Tags the nodes made from now on, so that they can be traced to their source line.
  void set_origin(unsigned origin) { origin_ = origin; }
  unsigned origin() const { return origin_; }

 private:
  Bits intern(Op op, unsigned parameter, llvm::ArrayRef<Bits> operands, const llvm::ConstantRange& range);

  std::deque<Node> nodes_;
  std::unordered_multimap<size_t, Bits> by_hash_;
  std::vector<Table> tables_;
  std::vector<UnitTiming> units_;
  unsigned origin_ = 0;
};

// The nodes that `roots` depend on, themselves included, operands first.
std::vector<Bits> reachable_from(llvm::ArrayRef<Bits> roots);

}  // namespace tandem::rtl
