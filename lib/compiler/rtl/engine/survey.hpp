// What holds of a kernel however many lanes it gets: its memory objects, its loops, and its traffic on the
// link.
#pragma once

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Instructions.h>

#include "binary/kernel_info.hpp"
#include "binary/logic.hpp"
#include "compiler/analysis/flow.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::compiler {
struct Evolution;
}

namespace tandem::rtl {

constexpr unsigned largest_element = 64;  // of a buffer, in bytes; a larger stride is that of rows
constexpr unsigned most_frames = 128;     // of a cache

struct Object {
  enum class Kind : uint8_t { buffer, local_argument, local_variable, private_array, constant };
  // How much of a buffer is likely to be in use at once. It only guides the size of its cache.
  enum class Reuse : uint8_t { stream, row_walked_again, row_for_each_item };
  // What is likely to store to the next address, where neighbours in a tile store far apart.
  enum class Successor : uint8_t { unknown, next_pass, next_row };

  Kind kind;
  const llvm::Value* value;
  std::string name;
  uint64_t bytes = 0;  // unless it is an argument
  Reuse reuse = Reuse::stream;
  Successor successor = Successor::unknown;  // only where stores of different work-items may go in any order
  unsigned matrix_pages = 0;   // if the range reads it again and again: those of a matrix of everyday size
  bool is_read_first = false;  // a buffer in which no load can see a store
  unsigned additions = 0;      // of local memory that has nothing else but plain accesses to words

  unsigned argument() const { return llvm::cast<llvm::Argument>(value)->getArgNo(); }
};

struct LoopFacts {
  SourceLine line;
  double trips = 0;            // a guess, unless they are exact
  unsigned exact_trips = 0;    // zero if unknown
  unsigned trip_multiple = 1;  // this and the last only count where the latch is the one way out
  unsigned asked_copies = 0;   // by a pragma
  double runs = 0;             // of its body, for one work-item
  bool may_unroll = false;
  bool votes = false;     // it has a barrier, and the tiles of a group may disagree on going round
  bool overlaps = false;  // a pass starts before the last has ended
  std::set<unsigned> separate_objects{};  // of which no two passes touch the same byte
};

class Survey {
 public:
  // The kernel has been through simplify_for_engine.
  Survey(llvm::Function& kernel, KernelInfo kernel_info, uint32_t local_room);

  // Then it has one seat.
  bool overlaps_passes() const;

  // By their numbers.
  llvm::SmallVector<unsigned, 2> objects_behind(const llvm::Value* pointer) const;
  unsigned number_of(const llvm::Value* object) const { return numbers_.at(object); }

  KernelInfo info;
  uint32_t local_argument_bytes;  // for each
  compiler::Flow flow;
  EngineGroups groups;
  unsigned lane_dimension;
  bool is_single_item;  // it asks for no id
  bool is_flat;         // it asks for none beyond dimension 0
  bool may_signal;      // by atomic or volatile accesses
  bool may_wait;        // for another work-item, which then must not share its tile
  std::vector<Object> objects;
  std::map<const llvm::Loop*, LoopFacts> loops;
  double most_runs = 1;
  std::map<const llvm::PHINode*, llvm::ConstantRange> ranges;  // of the loops' integers
  double link_bytes = 1;       // for each work-item, in the busier direction, if each byte crosses once
  bool divides_range = false;  // into rows, by its id
  unsigned items_in_step = 0;  // worth having under way, where work-items walk down columns
  std::map<uint32_t, std::set<uint32_t>>
      may_overlap;                  // as in LogicPipeline, for arguments that start together
  std::vector<uint32_t> positions;  // of the arguments in the scalars, and of their end

 private:
  void find_objects();
  void study_loops(compiler::Evolution& evolution);
  void study_passes(const llvm::Loop& loop, compiler::Evolution& evolution);
  void study_traffic();
  void study_stores();
  void study_additions();
  void study_overlaps(compiler::Evolution& evolution);

  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
};

// Null for an instruction that is no load, store or atomic operation.
llvm::Value* accessed_pointer(const llvm::Instruction& instruction);

}  // namespace tandem::rtl
