// Which values cross each barrier, and where they are kept meanwhile.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallBitVector.h>

#include "compiler/analysis/shapes.hpp"
#include "compiler/passes/private_memory.hpp"

namespace tandem::compiler {

// The frame starts with a byte for each region, which is set while work-items wait to run it.
inline uint64_t frame_header_bytes(size_t regions) { return llvm::alignTo(regions, 8); }

struct Home {
  enum Kind : uint8_t {
    recomputed,  // from ids, arguments and uniform values, which keeps its strides visible
    frame,       // once for the group
    arena,       // once for each work-item
  };
  Kind kind = recomputed;
  uint64_t start = 0;
  bool operator==(const Home&) const = default;
};

struct Crossing {
  llvm::SmallBitVector barriers;
  Home home;
};

struct BarrierState {
  llvm::MapVector<llvm::Instruction*, Crossing> values;
  uint64_t frame_bytes = 0;
};

// How far apart the work-items of a group may be, which limits what they can keep in common.
struct Spread {
  bool items_part = false;                                // they may wait at different stops at once
  llvm::SmallPtrSet<const llvm::Value*, 16> out_of_step;  // values of which they may hold different rounds
};

// Each of `barriers` is a block that holds nothing else. `shapes` are those of the group.
BarrierState plan_barrier_state(llvm::Function& kernel, llvm::ArrayRef<llvm::BasicBlock*> barriers,
                                const Shapes& shapes, const Spread& spread, ItemMemory& memory);

// What a home holds for a value of the type: there, each truth value is a byte.
llvm::Type* stored_type(llvm::Type* type);

}  // namespace tandem::compiler
