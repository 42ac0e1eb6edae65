// The choices that the compiler makes by estimate and a driver may overrule, as binary/tactics_abi.hpp has
// it.
#pragma once

#include <map>

#include "binary/kernel_info.hpp"
#include "compiler/cpu/vectorize/plan.hpp"

namespace tandem::compiler {

struct Tactics {
  Wishes for_all_regions;
  std::map<unsigned, Wishes> regions;
  std::optional<bool> keeps_vectors;
  std::optional<bool> gathers_in_hardware;
  std::optional<bool> masks_stores;
  std::optional<bool> widens_loops;

  Wishes for_region(unsigned number) const;
};

// Throws std::runtime_error for a word that is no move.
Tactics read_tactics(llvm::StringRef text);

// The other choices that passes came across.
class Moves {
 public:
  // `promise` is the share of the kernel's time that the move might save, roughly.
  void add(std::string move, double promise);
  void add(unsigned region, const Wishes& change, double promise);
  // Those that would change the code before fast math has had its way with it.
  void add_early(std::string move, double promise);

  // Looks at the kernel as it stands after inlining.
  void survey(llvm::Function& kernel, const KernelInfo& info);
  // Looks at the accesses that widening has made.
  void survey_accesses(llvm::Function& function, const VectorUnit& unit, const Tactics& tactics);
  void note_streaming() { only_streams_ = true; }
  void define_in(llvm::Module& module) const;

 private:
  std::multimap<double, std::string, std::greater<>> moves_;
  bool only_streams_ = false;
  bool has_fast_math_ = false;
  bool depends_on_order_ = false;
};

}  // namespace tandem::compiler
