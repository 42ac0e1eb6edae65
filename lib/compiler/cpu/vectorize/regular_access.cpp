// Wide loads and stores of records that lie side by side, and the shuffles between records and fields.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/cell_access.hpp"
#include "compiler/cpu/vectorize/shuffles.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {

// Reads from the lowest byte that a lane names to the highest.
Pieces CellAccess::shuffled(Value* base) {
  const auto places = map_to_vector(group_.pattern, [&](int64_t distance) {
    return static_cast<int>(distance * group_.address.scale() / group_.element_bytes);
  });
  const auto [lowest, highest] = std::ranges::minmax(places);
  Value* memory = builder_.CreateAlignedLoad(
      FixedVectorType::get(group_.element, highest - lowest + group_.length()),
      displaced(builder_, base, group_.fields.front().offset + lowest * group_.element_bytes), align_);
  return map_to_vector<4>(group_.fields, [&, lowest = lowest](const Field& field) {
    const int shift = static_cast<int>(position(field)) - lowest;
    return builder_.CreateShuffleVector(memory,
                                        map_to_vector(places, [&](int place) { return place + shift; }));
  });
}

Pieces CellAccess::regular(Value* base) {
  if (group_.stride == 0) {
    return map_to_vector<4>(group_.fields, [&](const Field& field) {
      return values_.broadcast(
          builder_.CreateAlignedLoad(group_.element, displaced(builder_, base, field.offset), align_));
    });
  }
  Value* first = displaced(builder_, base, group_.fields.front().offset);
  if (group_.prefetch_lead != 0 && cell_.part * width_ * group_.element_bytes % line_bytes == 0)
    prefetch(displaced(builder_, first, group_.prefetch_lead));
  const auto with = [&](Value* lanes) {
    return group_.stride < 0 ? backwards(first, lanes) : records(first, lanes);
  };
  const bool can_mask = unit_.masks_accesses_of(group_.element_bytes / component_count(group_.element));
  // Masks for long records take more shuffles than the records do.
  const bool is_short = unit_.has_mask_registers() || *group_.stride <= 2 * group_.element_bytes;
  if (is_full(lanes_) || (can_mask && is_short && (!group_.stores || unit_.has_quick_masked_stores)))
    return with(lanes_);
  return choose(
      builder_, values_.all(lanes_), [&] { return with(values_.full_mask().front()); },
      [&] { return group_.element->isVectorTy() && !can_mask ? whole_vectors() : with(lanes_); });
}

// For reading, into the second-level cache.
void CellAccess::prefetch(Value* address) {
  builder_.CreateIntrinsic(builder_.getVoidTy(), Intrinsic::prefetch,
                           {address, builder_.getInt32(0), builder_.getInt32(2), builder_.getInt32(1)});
}

// A store if there is a value, or else a load.
Value* CellAccess::consecutive(Value* address, Value* lanes, Value* value) {
  if (value && is_full(lanes)) return builder_.CreateAlignedStore(value, address, align_);
  if (value) return builder_.CreateMaskedStore(value, address, align_, lanes);
  if (is_full(lanes)) return builder_.CreateAlignedLoad(type_, address, align_);
  return builder_.CreateMaskedLoad(type_, address, align_, lanes, Constant::getNullValue(type_));
}

Pieces CellAccess::backwards(Value* first, Value* lanes) {
  Value* lowest = displaced(builder_, first, (width_ - 1) * *group_.stride);
  lanes = builder_.CreateVectorReverse(lanes);
  if (!group_.stores) return {builder_.CreateVectorReverse(consecutive(lowest, lanes, nullptr))};
  consecutive(lowest, lanes, builder_.CreateVectorReverse(data_.front()));
  return {};
}

// The elements of `count` vectors of records that are fields of active lanes.
Pieces CellAccess::record_masks(Value* lanes, unsigned count) {
  if (count == 1) return {values_.for_components(lanes, group_.element)};
  SmallVector<Constant*> wanted(count * width_, builder_.getFalse());
  for (unsigned lane = 0; lane < width_; ++lane)
    for (const Field& field : group_.fields) wanted[lane * count + position(field)] = builder_.getTrue();
  Value* repeated = builder_.CreateShuffleVector(lanes, createReplicatedMask(count, width_));
  return cut(builder_, builder_.CreateAnd(repeated, ConstantVector::get(wanted)), count);
}

Pieces CellAccess::to_memory_order(unsigned count) {
  // The gaps are not stored. Were they poison, LLVM's x86 back end could loop for ever on the shuffles.
  Pieces fields(count, Constant::getNullValue(type_));
  for (auto [field, value] : zip_equal(group_.fields, data_)) fields[position(field)] = value;
  return join_into_records(builder_, fields, unit_);
}

Pieces CellAccess::from_memory_order(const Pieces& memory) {
  const Pieces fields = split_into_fields(builder_, memory, unit_);
  return map_to_vector<4>(group_.fields, [&](const Field& field) { return fields[position(field)]; });
}

// Other stores must not come between the parts of a line.
MDNode* CellAccess::streaming_mark() const {
  const bool fills_lines = group_.stores && values_.tile().rows <= 2 && width_ * group_.element_bytes >= 16 &&
                           values_.tile().span() * *group_.stride >= line_bytes / 2;
  return fills_lines ? group_.anchor->getMetadata(LLVMContext::MD_nontemporal) : nullptr;
}

Pieces CellAccess::stream(const Pieces& memory, Value* first, MDNode* mark) {
  const int64_t bytes = width_ * group_.element_bytes;
  const Align needed(std::min<int64_t>(bytes, unit_.register_bits / 8));
  const auto store_all = [&](Align align, MDNode* hint) {
    for (auto [index, vector] : enumerate(memory))
      builder_.CreateAlignedStore(vector, displaced(builder_, first, index * bytes), align)
          ->setMetadata(LLVMContext::MD_nontemporal, hint);
    return Pieces();
  };
  Value* excess = builder_.CreateAnd(builder_.CreatePtrToInt(first, word_type(builder_)), needed.value() - 1);
  return choose(
      builder_, builder_.CreateIsNull(excess), [&] { return store_all(needed, mark); },
      [&] { return store_all(align_, nullptr); });
}

// It reads the gaps too, but not the one at the end: the last load is moved back instead.
Pieces CellAccess::load_all_records(Value* first, unsigned count) {
  const int64_t end = (width_ - 1) * count + group_.length();
  Pieces memory(count, Constant::getNullValue(type_));
  for (int64_t at = 0; at < end; at += width_) {
    const int64_t back = std::max<int64_t>(at + width_ - end, 0);
    Value* loaded = builder_.CreateAlignedLoad(
        type_, displaced(builder_, first, (at - back) * group_.element_bytes), align_);
    memory[at / width_] =
        back == 0 ? loaded
                  : builder_.CreateShuffleVector(loaded, createSequentialMask(back, width_ - back, back));
  }
  return from_memory_order(memory);
}

Pieces CellAccess::records(Value* first, Value* lanes) {
  const unsigned count = *group_.stride / group_.element_bytes;
  const bool has_gaps = group_.length() != group_.fields.size();
  if (is_full(lanes) && has_squares(count) &&
      (group_.stores ? !has_gaps && has_squares(group_.length()) : group_.fields.size() > 1)) {
    return by_squares(map_to_vector<4>(
        seq(width_), [&](int64_t lane) { return displaced(builder_, first, lane * *group_.stride); }));
  }
  if (!group_.stores && is_full(lanes)) return load_all_records(first, count);
  const Pieces masks = record_masks(lanes, count);
  Pieces memory = group_.stores ? to_memory_order(count) : Pieces(count, nullptr);
  if (MDNode* mark = streaming_mark(); mark && all_of(masks, is_full)) return stream(memory, first, mark);
  for (unsigned index = 0; index < count; ++index) {
    Value* address = displaced(builder_, first, index * width_ * group_.element_bytes);
    memory[index] = consecutive(address, masks[index], memory[index]);
  }
  return group_.stores ? Pieces{} : from_memory_order(memory);
}

}  // namespace tandem::compiler
