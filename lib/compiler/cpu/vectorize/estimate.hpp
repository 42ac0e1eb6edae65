// A model of what a region costs, in cycles.
#pragma once

#include <array>

#include "compiler/cpu/vectorize/widen.hpp"

namespace tandem::compiler {

struct Planning;

// Measures a region once for a choice of dimensions and width. The cost of any number of parts
// and rows follows from that.
class Estimate {
 public:
  Estimate(const Flow& flow, const Tile& tile, Planning& planning, llvm::ArrayRef<Stride> parameters = {});

  const Shapes& shapes() const { return analysis_.shapes; }

  double cycles_per_item(unsigned parts, unsigned rows) const;
  double scalar_cycles_per_item() const;

  // Its lanes may part, or go to unrelated addresses.
  bool is_irregular() const { return gathers_ || shapes().divergence().any(); }
  // There its lanes may fight over cache sets, or mostly be idle.
  bool has_doubtful_loop() const { return scatters_in_loop_ || loops_with_few_lanes_; }
  bool has_crowded_streams() const { return analysis_.accesses.crowded_streams() > 0; }
  bool crosses_rows() const { return crosses_rows_; }
  // False if each row only runs along memory of its own.
  bool rows_share_accesses() const;
  double vector_instructions(unsigned parts, unsigned rows) const;

 private:
  // A quantity, by how often a tile repeats it.
  struct Amount {
    std::array<double, 4> terms{};

    double& of(Shape shape) { return terms[(shape.is_vector() ? 2 : 0) + (shape.row == 0 ? 0 : 1)]; }
    double in(unsigned parts, unsigned rows) const {
      return terms[0] + terms[1] * rows + (terms[2] + terms[3] * rows) * parts;
    }
  };

  struct Latency {
    double longest = 0;  // chain of dependent instructions
    double carried = 0;  // what the next iteration has to wait for
  };

  struct Block {
    double weight = 1;
    double active_lanes = 1;
    Latency latency;
    Amount cycles;
    Amount registers;
    Latency scalar_latency;
    double scalar_cycles = 0;
  };

  // Of its own code, without that of its callees.
  double own_cycles(unsigned parts, unsigned rows) const;
  double own_scalar_cycles() const;
  double time_of(double cycles, Latency latency) const;

  double active_lanes_in(const llvm::BasicBlock& block,
                         const llvm::DenseMap<const llvm::BasicBlock*, double>& earlier) const;
  void add_call(Version version, Block& block);
  double registers_for(llvm::Type* type) const;
  void add_access(const AccessGroup& group, Shape shape, Amount& cycles) const;
  void add_misses(const AccessGroup& group, const llvm::Instruction& access, Block& block) const;
  void add_instruction(const llvm::Instruction& instruction, Block& block);
  Latency latency_of(const llvm::BasicBlock& block, bool widened) const;
  Amount pressure_in(const llvm::BasicBlock& block) const;

  TileAnalysis analysis_;
  Tile tile_;
  Planning& planning_;
  const VectorUnit& unit_;
  const Costs& costs_;
  std::vector<Block> blocks_;
  Amount instructions_;
  bool gathers_ = false;
  bool scatters_in_loop_ = false;
  bool loops_with_few_lanes_ = false;
  bool crosses_rows_ = false;
  llvm::MapVector<const Estimate*, double> callees_;  // direct or not, with how often each runs
};

// What the plans of a kernel's regions share.
struct Planning {
  explicit Planning(const VectorUnit& unit) : unit(unit) {}

  const VectorUnit& unit;
  Callees callees;
  std::map<Version, std::unique_ptr<Estimate>> estimates;
};

}  // namespace tandem::compiler
