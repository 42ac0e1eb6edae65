#include "compiler/cpu/tactics.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <cmath>
#include <stdexcept>

#include "binary/tactics_abi.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/arguments.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr size_t max_moves = 12;
constexpr size_t max_followed_values = 64;

bool read_wish(StringRef key, StringRef value, Wishes& wishes) {
  unsigned number = Wishes::no_lanes;
  if (value != "none" && !to_integer(value, number, 10)) return false;
  if (key == "lanes") wishes.lanes = number;
  if (key == "parts") wishes.parts = number;
  if (key == "rows") wishes.rows = number;
  if (key == "lanes") return number < Wishes::no_lanes || value == "none";
  return (key == "parts" || key == "rows") && isPowerOf2_32(number);
}

struct Switch {
  StringRef on;
  StringRef off;
  std::optional<bool> Tactics::* choice;
};

constexpr Switch switches[] = {{"vectors=whole", "vectors=split", &Tactics::keeps_vectors},
                               {"gathers=hardware", "gathers=loads", &Tactics::gathers_in_hardware},
                               {"stores=masked", "stores=tested", &Tactics::masks_stores},
                               {"loops=wide", "loops=plain", &Tactics::widens_loops}};

bool read_move(StringRef move, Tactics& tactics) {
  for (const Switch& each : switches) {
    if (move != each.on && move != each.off) continue;
    tactics.*each.choice = move == each.on;
    return true;
  }
  const auto [key, value] = move.split('=');
  if (!key.contains(':')) return read_wish(key, value, tactics.for_all_regions);
  const auto [region, wish] = key.split(':');
  unsigned number = 0;
  return to_integer(region, number, 10) && read_wish(wish, value, tactics.regions[number]);
}

// What a constant in its place might save: a division, the control of a loop, or a gather.
double promise_of_knowing(const Value& word, const LoopInfo& loops) {
  SmallSetVector<const Value*, 16> derived;
  derived.insert(&word);
  double promise = 0;
  for (size_t next = 0; next < std::min(derived.size(), max_followed_values); ++next) {
    for (const Use& use : derived[next]->uses()) {
      const auto* user = cast<Instruction>(use.getUser());
      const bool is_in_loop = loops.getLoopFor(user->getParent()) != nullptr;
      if (user->isIntDivRem() && use.getOperandNo() == 1) promise = std::max(promise, 0.4);
      if (isa<ICmpInst>(user) && is_in_loop) promise = std::max(promise, 0.25);
      if (user->getOpcode() == Instruction::Mul || isa<BranchInst, SwitchInst>(user) || callee_of(user))
        promise = std::max(promise, 0.1);
      if (isa<BinaryOperator, CastInst, SelectInst, FreezeInst, MinMaxIntrinsic, ICmpInst>(user) &&
          user->getType()->isIntegerTy())
        derived.insert(user);
    }
  }
  return promise;
}

}  // namespace

Wishes Tactics::for_region(unsigned number) const {
  const auto found = regions.find(number);
  return found == regions.end() ? for_all_regions : for_all_regions.with(found->second);
}

Tactics read_tactics(StringRef text) {
  Tactics tactics;
  for (const StringRef move : split(text, ' ')) {
    if (!move.empty() && !read_move(move, tactics))
      throw std::runtime_error("the tactic " + move.str() + " is unknown");
  }
  return tactics;
}

void Moves::add(std::string move, double promise) {
  const auto known = find_if(moves_, [&](const auto& each) { return each.second == move; });
  if (known != moves_.end() && known->first >= promise) return;
  if (known != moves_.end()) moves_.erase(known);
  moves_.emplace(promise, std::move(move));
}

void Moves::add(unsigned region, const Wishes& change, double promise) {
  const auto add_wish = [&](const char* key, const std::string& value) {
    add(utostr(region) + ':' + key + '=' + value, promise);
  };
  if (change.lanes) add_wish("lanes", change.lanes == Wishes::no_lanes ? "none" : utostr(*change.lanes));
  if (change.parts) add_wish("parts", utostr(*change.parts));
  if (change.rows) add_wish("rows", utostr(*change.rows));
}

void Moves::add_early(std::string move, double promise) {
  if (!has_fast_math_) add(std::move(move), promise);
}

void Moves::survey(Function& kernel, const KernelInfo& info) {
  for (const Function& function : *kernel.getParent()) {
    for (const Instruction& each : instructions(function)) {
      has_fast_math_ |= isa<FPMathOperator>(each) && each.getFastMathFlags().any();
      // So are written the programs that count on the lanes of a GPU to run in step.
      depends_on_order_ |= isa<LoadInst>(each) && each.isVolatile();
    }
  }
  const LoopInfo loops{DominatorTree(kernel)};
  for_each_argument_integer(kernel, info, [&](Value& integer, size_t offset, ArgumentKind kind) {
    const double promise = kind == ArgumentKind::value ? promise_of_knowing(integer, loops) : 0;
    for (unsigned word = 0; promise > 0 && word < integer.getType()->getIntegerBitWidth() / 32; ++word)
      add_early(std::string(cpu::value_move) + utostr(offset + 4 * word), promise);
  });
}

void Moves::survey_accesses(Function& function, const VectorUnit& unit, const Tactics& tactics) {
  constexpr double rounds_of_loop = 8;
  constexpr double instructions_of_gather = 16;
  if (!unit.can_gather()) return;
  const LoopInfo loops{DominatorTree(function)};
  double gathers = 0;
  double all = 0;
  for (const BasicBlock& block : function) {
    const double runs = std::pow(rounds_of_loop, loops.getLoopDepth(&block));
    for (const Instruction& each : block) {
      all += runs;
      const auto* call = dyn_cast<IntrinsicInst>(&each);
      if (call && call->getIntrinsicID() == Intrinsic::masked_gather)
        gathers += runs * instructions_of_gather;
      if (call && call->getIntrinsicID() == Intrinsic::masked_store && !unit.has_mask_registers() &&
          !tactics.masks_stores)
        add(unit.has_quick_masked_stores ? "stores=tested" : "stores=masked", 0.05);
    }
  }
  if (gathers > 0 && !tactics.gathers_in_hardware)
    add(unit.gathers ? "gathers=loads" : "gathers=hardware", 0.4 * gathers / (gathers + all));
}

void Moves::define_in(llvm::Module& module) const {
  if (only_streams_) define_bytes(module, cpu::streams_symbol, {1});
  if (moves_.empty() || depends_on_order_) return;
  std::string text;
  size_t count = 0;
  for (const auto& [promise, move] : moves_)
    if (move.starts_with(cpu::value_move) || ++count <= max_moves) text += move + ' ';
  define_bytes(module, cpu::moves_symbol, arrayRefFromStringRef(text + '\0'));
}

}  // namespace tandem::compiler
