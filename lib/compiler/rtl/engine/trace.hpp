// What a tile of work-items does, as one graph. It is found by running the kernel on symbols for all lanes in
// step, so whatever lanes have in common is one node. Loops and barriers cut it into a chain of blocks.
#pragma once

#include "compiler/rtl/engine/survey.hpp"
#include "compiler/rtl/graph/linear.hpp"

namespace tandem::rtl {

constexpr unsigned seat_width = 12;
constexpr unsigned offset_width = 32;  // a pointer's low half; the high half names its object
// An engine that relies on sums of ids not wrapping around takes ids up to this far below 2^31.
constexpr uint32_t id_margin = 65536;

// An input of the graph.
struct Source {
  enum class Kind : uint8_t {
    scalar,  // steady during a launch
    id,      // from the dispatcher
    seat,
    first_pass,  // of the loop that its block starts
    variable,
    answer,  // to a load or an atomic operation
  };

  Kind kind;
  unsigned index = 0;  // of a variable or an access
  std::string wire{};  // of a scalar or an id
};

// What a loop carries from one pass to the next.
struct Variable {
  Bits current;
  Bits next{};  // none if nothing needs it
  unsigned last_block = 0;
};

// The numbers of tandem_atomics.v.
enum class AtomicOp : uint8_t {
  add,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  umin,
  umax,
  exchange,
  compare_exchange
};

// Of a read at index * element + within + the rest, where the index is some sum + shift, clamped.
struct Clamp {
  Bits index{};
  int64_t shift = 0;
  unsigned element = 0;
  unsigned within = 0;
  std::vector<uint64_t> family{};  // equal where only `shift` and `within` differ
};

struct Access {
  enum class Kind : uint8_t { load, store, atomic };

  Kind kind;
  unsigned object;
  unsigned part;  // of the object: a private array's lane, or see Trace::parts_of
  unsigned bytes;
  Bits address;
  Bits enable;
  Bits value{};
  Bits expected{};
  AtomicOp op = AtomicOp::add;
  bool is_blind = false;  // an atomic operation whose result is unused
  bool is_fence = false;  // keeps its place among the accesses to all objects
  bool is_rare = false;   // it stands in where a guess at its address is wrong

  Bits answer{};
  unsigned origin = 0;
  unsigned lane = 0;  // the first that makes it
  LinearForm form{};  // of the address
  std::optional<Clamp> clamped{};
  unsigned block = 0;
  unsigned level = 0;       // it needs only those of lower levels in its block
  bool is_ordered = false;  // and it must follow them even where it uses none of their answers
  bool is_live = false;
};

// A straight piece of the kernel. A tile goes on to the next, unless it goes round a loop.
struct Block {
  unsigned first_node = 0;
  double passes = 1;                 // for each tile; a guess
  const llvm::Loop* loop = nullptr;  // the innermost that it lies in
  bool starts_loop = false;
  bool gathers = false;                // the tiles of a group leave it together
  std::optional<unsigned> returns_to;  // if `again` holds, or with `gathers` if it holds for any of them
  Bits again;
};

struct Trace {
  Trace(const Survey& kernel, unsigned lane_count) : survey(kernel), lanes(lane_count) {}

  Bits add_source(Source source, unsigned width);
  // Bits of the scalars, from a byte on. Equal requests give one node.
  Bits scalar(size_t byte, unsigned width);
  Bits wire(Source::Kind kind, const std::string& name, unsigned lowest, unsigned width);

  const Source& source_of(Bits input) const { return sources[input->parameter]; }
  // Where the node was made.
  unsigned block_of(Bits node) const;
  // Whether it depends on the scalars alone.
  bool is_steady(Bits node);
  // Local memory that takes many atomic additions is the sum of parts, each of which takes one a clock.
  unsigned parts_of(const Object& object) const;

  const Survey& survey;
  unsigned lanes;
  Graph graph;
  std::vector<SourceLine> origins;
  std::vector<Source> sources;
  std::vector<Variable> variables;
  std::vector<Access> accesses;
  std::vector<Block> blocks;
  std::map<const llvm::Loop*, unsigned> copies;  // of each loop's body
  std::map<std::string, Bits> wires;
  std::vector<Bits> global_ids;           // of the first lane
  Bits first_id;                          // of its group, in dimension 0
  llvm::DenseMap<unsigned, bool> steady;  // by node
  unsigned nodes = 0;                     // at the end of the kernel; later ones belong to no block
};

// The guesses that a run has proved wrong. At first, every loop is taken to end for all lanes at once, its
// variables to keep their distances between lanes, and its pointers to stay in their objects.
struct Setbacks {
  std::set<const llvm::Loop*> parting_loops;
  std::set<std::pair<const llvm::PHINode*, unsigned>> parting_values;  // by piece
  std::set<std::pair<const llvm::PHINode*, unsigned>> changing_objects;

  size_t count() const { return parting_loops.size() + parting_values.size() + changing_objects.size(); }
};

// The busiest loops get `unroll` copies of their bodies. Throws Obstacles, or a bare Refusal if it is too
// large.
std::unique_ptr<Trace> trace_kernel(const Survey& survey, unsigned lanes, unsigned unroll,
                                    Setbacks& setbacks);

}  // namespace tandem::rtl
