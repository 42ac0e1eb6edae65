// The passes that take a prepared kernel to the scalar form that is cut at barriers and widened.
#pragma once

#include <llvm/IR/Function.h>

#include "binary/cpu_abi.hpp"
#include "compiler/analysis/tile.hpp"

namespace tandem::compiler {

inline constexpr std::array<uint32_t, 3> single_item{1, 1, 1};

// Each a * b + c that may be contracted becomes one operation or two. Run it before any pass sees a constant,
// so that every variant rounds alike.
void settle_fusion(llvm::Module& module, bool has_fma);

// What a kernel needs of its work-group.
enum class GroupUse : uint8_t { none, ids, cooperation };

// Ask these before lower_work_item_functions(). They look at all functions of the module.
GroupUse group_use(llvm::Function& kernel);
// For one that needs only ids: they count as `group id * local size + local id`, as in code that came from
// CUDA. Ids must be small, and no arithmetic may make poison.
bool asks_only_for_position(llvm::Function& kernel, const std::array<uint32_t, 3>& group_size);
SubGroups sub_groups_of(llvm::Function& kernel, const KernelInfo& info, const cpu::Variant& variant);

// Replaces get_global_id() and its kin with primitives, or with constants where the variant fixes them.
// With groups of one item, the result reads nothing of cpu::WorkGroup that describes a group. Nor does it
// with `drops_groups`, which is for a kernel that asks only for its position.
void lower_work_item_functions(llvm::Function& kernel, const cpu::Variant& variant, SubGroups sub_groups,
                               bool drops_groups = false);

// Rewrites the bit casts and reductions that LLVM's scalarizer would leave as vectors.
void expand_vector_casts(llvm::Function& function);

// LLVM's scalarizer leaves volatile accesses too. Those to local memory become one for each component.
void split_volatile_vectors(llvm::Function& function);

// The fields of a result such as cmpxchg's are taken where it is made, so that no record passes a phi or a
// barrier, where it would have no vector form.
// Sound because taking a field commutes with a choice between records.
void split_records(llvm::Function& function);

// memcpy, memmove and memset become loads and stores.
// Sound because only a move may overlap, and it is expanded only where all its loads can come first.
void expand_memory_intrinsics(llvm::Function& function);
// The same, but a long one outside private memory stays a call.
void expand_item_sized_intrinsics(llvm::Function& function);

// Accesses to memory that no other thread sees lose `volatile`. For local memory, flow must be normalized.
// Sound because fences keep fast math out of the value, and a load that may wait for another item keeps it.
void drop_private_volatile(llvm::Function& function);
void drop_local_volatile(llvm::Function& function);

// Locks are commonly built from relaxed atomics and `volatile` alone. Fences keep the optimiser from moving
// accesses out of what they guard.
void fence_waits(llvm::Function& kernel);
// The same, for a device that has cheaper fences for locks in local memory.
void fence_waits_with(llvm::Function& kernel, llvm::SyncScope::ID local_scope);

// The loop that OpenCL C 1.x needs for an atomic floating addition becomes that addition.
// Sound because it does what the loop does when its first exchange succeeds.
void raise_retried_sums(llvm::Function& function);

// A relaxed minimum, maximum or change of bits is skipped if a load shows that it would change nothing.
// Sound because it could have happened at that load, which cannot tear, and no fence gives it further
// meaning. A kernel that waits must have its fences by now.
void skip_idle_atomics(llvm::Function& kernel);

// Drops hints that do not survive widening, and alignment that a host pointer may not have.
void drop_hints(llvm::Function& function);

bool has_loops(const llvm::Function& function);

// Establishes what Flow needs.
void normalize_flow(llvm::Function& function);

// Unrolls the loops in which each work-item walks its own row, so that its loads can be joined.
// Sound for any count: the strides that choose it are guesses, and nothing else rests on them.
void unroll_row_walks(llvm::Function& function);

// An induction variable becomes its start plus one that counts from zero, which is often uniform.
// Sound because the same amounts are added, in arithmetic that wraps.
void split_inductions(llvm::Function& function);

// Addresses in objects below 2 GiB take the form of Address, with the index computed in 32 bits.
// Sound if the root of the address lies in the object too: their distance then fits 32 bits.
void narrow_addresses(llvm::Function& function);

// Gives them places at the start of local memory, and returns how many bytes they take.
uint64_t place_local_variables(llvm::Module& module);

// One thread runs a whole group, so atomics on local memory need not be atomic.
// Sound only after widening, which has given each lane its turn.
void lower_local_atomics(llvm::Function& function);

}  // namespace tandem::compiler
