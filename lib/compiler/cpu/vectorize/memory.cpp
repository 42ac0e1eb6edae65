#include "compiler/cpu/vectorize/memory.hpp"

#include "binary/cpu_abi.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/cell_access.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr int64_t max_local_stride = 4096;

Align common_alignment(const AccessGroup& group) {
  Align align(PowerOf2Ceil(group.element_bytes));
  for (const Field& field : group.fields) align = std::min(align, getLoadStoreAlignment(field.access));
  return align;
}

}  // namespace

CellAccess::CellAccess(const AccessGroup& group, Cell cell, Value* lanes, Pieces data, const VectorUnit& unit,
                       TileValues& values)
    : group_(group),
      cell_(cell),
      lanes_(lanes),
      data_(std::move(data)),
      unit_(unit),
      values_(values),
      builder_(values.builder()),
      width_(values.tile().width),
      type_(values.widened(group.element)),
      align_(common_alignment(group)),
      has_narrow_index_(group.address.index() && values.shapes()[group.address.root].lane == 0) {}

// A loop runs while any part has a lane in it. An idle part's lanes would cost as much as active ones, and
// its stale address may lie in no page, where even a masked access takes the processor a hundred cycles.
Pieces CellAccess::emit() {
  const bool is_regular = group_.stride && !group_.is_likely;
  if (is_regular || !group_.in_splitting_loop || is_full(lanes_) || values_.tile().parts == 1)
    return access();
  return choose(
      builder_, values_.any(lanes_), [&] { return access(); },
      [&] { return Pieces(group_.stores ? 0 : group_.fields.size(), Constant::getNullValue(type_)); });
}

Pieces CellAccess::access() {
  if (group_.kind() == AccessKind::shuffled) return checked_pattern();
  if (const unsigned bytes = bytes_of_word()) return as_words(bytes);
  if (!is_full(lanes_) && may_drop_mask())
    return choose(
        builder_, lies_in_local_memory(), [&] { return without_mask(); }, [&] { return scattered(); });
  if (is_too_sparse(group_, unit_, !is_full(lanes_))) return irregular();
  if (group_.is_likely) return checked();
  if (!group_.stride || group_.stride == 0) return irregular();
  Value* first = values_.first_lane(group_.address.base, cell_.row);
  return regular(displaced(builder_, first, cell_.part * width_ * *group_.stride));
}

unsigned CellAccess::position(const Field& field) const {
  return (field.offset - group_.fields.front().offset) / group_.element_bytes;
}

// Narrow fields that make up a word are moved as that, and taken apart by shifts. Zero if they do not.
unsigned CellAccess::bytes_of_word() const {
  if (group_.element_bytes > 2 || group_.element->isVectorTy() || group_.stride == group_.element_bytes)
    return 0;
  const bool has_shuffles = group_.kind() == AccessKind::interleaved;
  const int64_t bytes = has_shuffles ? *group_.stride : group_.length() * group_.element_bytes;
  if (!is_contained({2, 4}, bytes) || bytes == group_.element_bytes || (group_.stride && !has_shuffles))
    return 0;
  if (has_shuffles && (unit_.has_mask_registers() || width_ * bytes * 8 > unit_.register_bits)) return 0;
  // Nobody else sees local memory, and more of the thread's own follows it.
  const bool is_local = group_.address.base->getType()->getPointerAddressSpace() == local_space;
  const int64_t touched = (group_.stores ? group_.fields.size() : group_.length()) * group_.element_bytes;
  return touched == bytes || (is_local && has_shuffles && !group_.is_likely) ? bytes : 0;
}

Pieces CellAccess::as_words(unsigned bytes) {
  AccessGroup words = group_;
  words.element = builder_.getIntNTy(8 * bytes);
  words.element_bytes = bytes;
  words.fields.resize(1);
  words.stores = false;
  const auto move = [&](Pieces data) {
    CellAccess whole(words, cell_, lanes_, std::move(data), unit_, values_);
    whole.align_ = align_;
    return whole.access();
  };
  const unsigned bits = 8 * group_.element_bytes;
  Type* field_type = type_->getWithNewType(builder_.getIntNTy(bits));
  const bool replaces_all = group_.stores && group_.fields.size() * group_.element_bytes == bytes;
  Value* word = replaces_all ? Constant::getNullValue(values_.widened(words.element)) : move({}).front();
  if (!group_.stores) {
    return map_to_vector<4>(group_.fields, [&](const Field& field) {
      return builder_.CreateBitCast(
          builder_.CreateTrunc(builder_.CreateLShr(word, position(field) * bits), field_type), type_);
    });
  }
  for (auto [field, value] : zip_equal(group_.fields, data_)) {
    const unsigned start = position(field) * bits;
    Value* wide = builder_.CreateZExt(builder_.CreateBitCast(value, field_type), word->getType());
    word = builder_.CreateOr(builder_.CreateAnd(word, ~APInt::getBitsSet(8 * bytes, start, start + bits)),
                             builder_.CreateShl(wide, start));
  }
  words.stores = true;
  return move({word});
}

// One thread has local memory to itself, so inactive lanes may read it, and write back what they found.
bool CellAccess::may_drop_mask() const {
  const Stride stride = values_.shapes()[group_.address.base].lane;
  const bool masks_cheaply =
      unit_.masks_accesses_of(group_.element_bytes) &&
      (unit_.has_mask_registers() ||
       (stride == group_.element_bytes && (!group_.stores || unit_.has_quick_masked_stores)));
  return group_.address.base->getType()->getPointerAddressSpace() == local_space && !masks_cheaply &&
         !group_.element->isVectorTy() && stride > -max_local_stride && stride < max_local_stride &&
         std::abs(*stride) >= group_.length() * group_.element_bytes &&
         !is_callee(*group_.anchor->getFunction());
}

Value* CellAccess::lies_in_local_memory() {
  const Pieces addresses = known_addresses(group_.fields.front().offset);
  const int64_t stride = *values_.shapes()[group_.address.base].lane;
  Type* word = word_type(builder_);
  Value* start = call_primitive(builder_, Primitive::local_memory, addresses.front()->getType());
  Value* lowest =
      builder_.CreateSub(builder_.CreatePtrToInt(stride > 0 ? addresses.front() : addresses.back(), word),
                         builder_.CreatePtrToInt(start, word));
  const int64_t bytes = (width_ - 1) * std::abs(stride) + group_.length() * group_.element_bytes;
  Value* room = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                               group_word(builder_, offsetof(cpu::WorkGroup, local_bytes)),
                                               ConstantInt::get(word, bytes - 1));
  return builder_.CreateICmpULT(builder_.CreateFreeze(lowest), room);
}

Pieces CellAccess::without_mask() {
  Value* all = values_.full_mask().front();
  AccessGroup loads = group_;
  loads.stores = false;
  Pieces found = CellAccess(loads, cell_, all, {}, unit_, values_).access();
  if (!group_.stores) return found;
  for (auto [kept, stored] : zip_equal(found, data_)) kept = builder_.CreateSelect(lanes_, stored, kept);
  return CellAccess(group_, cell_, all, found, unit_, values_).access();
}

Pieces CellAccess::checked() {
  Value* keys = builder_.CreateFreeze(this->keys());
  Value* first = builder_.CreateExtractElement(keys, uint64_t{0});
  Value* expected =
      has_narrow_index_
          ? builder_.CreateAdd(builder_.CreateVectorSplat(width_, first),
                               values_.ramp(first->getType(), 0, *group_.stride / group_.address.scale()))
          : builder_.CreatePtrAdd(first, values_.ramp(word_type(builder_), 0, *group_.stride));
  Value* holds =
      builder_.CreateNot(values_.any(builder_.CreateAnd(builder_.CreateICmpNE(keys, expected), lanes_)));
  if (group_.stride == 0) holds = builder_.CreateAnd(holds, values_.any(lanes_));
  return choose(builder_, holds, [&] { return regular(address_for(first, 0)); }, [&] { return irregular(); });
}

Pieces CellAccess::checked_pattern() {
  Value* keys = builder_.CreateFreeze(this->keys());
  Value* first = builder_.CreateExtractElement(keys, uint64_t{0});
  Value* pattern = ConstantVector::get(map_to_vector(group_.pattern, [&](int64_t distance) -> Constant* {
    return ConstantInt::getSigned(first->getType(), distance);
  }));
  Value* fits =
      builder_.CreateICmpEQ(keys, builder_.CreateAdd(builder_.CreateVectorSplat(width_, first), pattern));
  return choose(
      builder_, values_.all(builder_.CreateAnd(fits, lanes_)),
      [&] { return shuffled(address_for(first, 0)); }, [&] { return irregular(); });
}

bool is_too_sparse(const AccessGroup& group, const VectorUnit& unit, bool is_masked) {
  if (group.kind() != AccessKind::interleaved || unit.has_mask_registers()) return false;
  const uint64_t count = *group.stride / group.element_bytes;
  if (is_masked && unit.masks_accesses_of(group.element_bytes) &&
      (!group.stores || unit.has_quick_masked_stores))
    return false;
  if (!group.stores) return count >= 8 * group.fields.size() && count * group.element_bytes >= 32;
  const bool masks_gaps = unit.has_quick_masked_stores && unit.masks_accesses_of(group.element_bytes);
  return count > group.fields.size() * (masks_gaps ? 3 : 1);
}

void widen_accesses(const AccessGroup& group, const Mask& mask, const VectorUnit& unit, TileValues& values) {
  IRBuilder<>& builder = values.builder();
  Shape shape{std::nullopt, 0};
  for (const Field& field : group.fields)
    if (values.shapes()[field.access].row != 0 && !group.spans_rows) shape.row = std::nullopt;

  SmallDenseMap<Instruction*, Pieces> loaded;
  for (Cell cell : values.cells(shape)) {
    Pieces data;
    for (const Field& field : group.fields) {
      if (!group.stores) break;
      Value* value = values.vector(field.access->getOperand(0), {cell.row + field.row, cell.part});
      data.push_back(builder.CreateBitCast(value, values.widened(group.element)));
    }
    const Pieces results = CellAccess(group, cell, mask[cell.part], data, unit, values).emit();
    for (auto [field, result] : zip(group.fields, results)) {
      Pieces& pieces = loaded[field.access];
      pieces.resize(values.tile().rows * values.tile().parts);
      pieces[(cell.row + field.row) * values.tile().parts + cell.part] =
          builder.CreateBitCast(result, values.widened(field.access->getType()));
    }
  }
  for (auto& [load, pieces] : loaded) values.define(load, std::move(pieces));
}

}  // namespace tandem::compiler
