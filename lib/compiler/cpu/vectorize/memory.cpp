#include "compiler/cpu/vectorize/memory.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "binary/cpu_abi.hpp"
#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/shuffles.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr int64_t line_bytes = 64;
constexpr int64_t max_local_stride = 4096;

// Whether its first bytes may be read, once some work-item reads anything through it.
bool is_start_of_object(const Value* root) {
  const unsigned space = root->getType()->getPointerAddressSpace();
  const auto* argument = dyn_cast<Argument>(root);
  return space == local_space || space == private_space || isa<GlobalVariable>(root) ||
         (argument && !is_callee(*argument->getParent()) &&
          argument->getAttributes().hasAttribute(small_attribute));
}

// The accesses of one group in one cell. `data` is what a store writes, a vector for each field;
// the functions return what a load reads, likewise.
class CellAccess {
 public:
  CellAccess(const AccessGroup& group, Cell cell, Value* lanes, Pieces data, const VectorUnit& unit,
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

  Pieces emit() {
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

 private:
  static Align common_alignment(const AccessGroup& group) {
    Align align(PowerOf2Ceil(group.element_bytes));
    for (const Field& field : group.fields) align = std::min(align, getLoadStoreAlignment(field.access));
    return align;
  }

  unsigned position(const Field& field) const {
    return (field.offset - group_.fields.front().offset) / group_.element_bytes;
  }

  // Narrow fields that make up a word are moved as that, and taken apart by shifts. Zero if they do not.
  unsigned bytes_of_word() const {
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

  Pieces as_words(unsigned bytes) {
    AccessGroup words = group_;
    words.element = builder_.getIntNTy(8 * bytes);
    words.element_bytes = bytes;
    words.fields.resize(1);
    words.stores = false;
    const auto access = [&](Pieces data) {
      CellAccess whole(words, cell_, lanes_, std::move(data), unit_, values_);
      whole.align_ = align_;
      return whole.emit();
    };
    const unsigned bits = 8 * group_.element_bytes;
    Type* field_type = type_->getWithNewType(builder_.getIntNTy(bits));
    const bool replaces_all = group_.stores && group_.fields.size() * group_.element_bytes == bytes;
    Value* word = replaces_all ? Constant::getNullValue(values_.widened(words.element)) : access({}).front();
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
    return access({word});
  }

  // One thread has local memory to itself, so inactive lanes may read it, and write back what they found.
  bool may_drop_mask() const {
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

  Value* lies_in_local_memory() {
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

  Pieces without_mask() {
    Value* all = values_.full_mask().front();
    AccessGroup loads = group_;
    loads.stores = false;
    Pieces found = CellAccess(loads, cell_, all, {}, unit_, values_).emit();
    if (!group_.stores) return found;
    for (auto [kept, stored] : zip_equal(found, data_)) kept = builder_.CreateSelect(lanes_, stored, kept);
    return CellAccess(group_, cell_, all, found, unit_, values_).emit();
  }

  // What differs between the lanes' addresses: 32-bit indices where possible, or else the pointers.
  Value* keys() {
    return values_.vector(has_narrow_index_ ? group_.address.index() : group_.address.base, cell_);
  }

  // The address at `offset` for one key or a vector of them.
  Value* address_for(Value* key, int64_t offset) {
    if (!has_narrow_index_) return displaced(builder_, key, offset);
    return element_of(values_.first_lane(group_.address.root, cell_.row), key, offset);
  }

  Value* element_of(Value* root, Value* key, int64_t offset) {
    root = displaced(builder_, root, offset);
    return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), group_.address.scale()), root,
                              builder_.CreateSExt(key, key->getType()->getWithNewType(word_type(builder_))));
  }

  Pieces checked() {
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
    return choose(
        builder_, holds, [&] { return regular(address_for(first, 0)); }, [&] { return irregular(); });
  }

  Pieces regular(Value* base) {
    Value* first = displaced(builder_, base, group_.fields.front().offset);
    if (group_.stride == 0)
      return {values_.broadcast(builder_.CreateAlignedLoad(group_.element, first, align_))};
    if (group_.prefetch_lead != 0 && cell_.part * width_ * group_.element_bytes % line_bytes == 0)
      prefetch(displaced(builder_, first, group_.prefetch_lead));
    const auto with = [&](Value* lanes) {
      return group_.stride < 0 ? backwards(first, lanes) : records(first, lanes);
    };
    const bool can_mask = unit_.masks_accesses_of(group_.element_bytes / component_count(group_.element));
    if (is_full(lanes_) || (can_mask && (!group_.stores || unit_.has_quick_masked_stores)))
      return with(lanes_);
    return choose(
        builder_, values_.all(lanes_), [&] { return with(values_.full_mask().front()); },
        [&] { return group_.element->isVectorTy() && !can_mask ? whole_vectors() : with(lanes_); });
  }

  // For reading, into the second-level cache.
  void prefetch(Value* address) {
    builder_.CreateIntrinsic(builder_.getVoidTy(), Intrinsic::prefetch,
                             {address, builder_.getInt32(0), builder_.getInt32(2), builder_.getInt32(1)});
  }

  // A store if there is a value, or else a load.
  Value* consecutive(Value* address, Value* lanes, Value* value) {
    if (value && is_full(lanes)) return builder_.CreateAlignedStore(value, address, align_);
    if (value) return builder_.CreateMaskedStore(value, address, align_, lanes);
    if (is_full(lanes)) return builder_.CreateAlignedLoad(type_, address, align_);
    return builder_.CreateMaskedLoad(type_, address, align_, lanes, Constant::getNullValue(type_));
  }

  Pieces backwards(Value* first, Value* lanes) {
    Value* lowest = displaced(builder_, first, (width_ - 1) * *group_.stride);
    lanes = builder_.CreateVectorReverse(lanes);
    if (!group_.stores) return {builder_.CreateVectorReverse(consecutive(lowest, lanes, nullptr))};
    consecutive(lowest, lanes, builder_.CreateVectorReverse(data_.front()));
    return {};
  }

  // The elements of `count` vectors of records that are fields of active lanes.
  Pieces record_masks(Value* lanes, unsigned count) {
    if (count == 1) return {values_.for_components(lanes, group_.element)};
    SmallVector<Constant*> wanted(count * width_, builder_.getFalse());
    for (unsigned lane = 0; lane < width_; ++lane)
      for (const Field& field : group_.fields) wanted[lane * count + position(field)] = builder_.getTrue();
    Value* repeated = builder_.CreateShuffleVector(lanes, createReplicatedMask(count, width_));
    return cut(builder_, builder_.CreateAnd(repeated, ConstantVector::get(wanted)), count);
  }

  Pieces to_memory_order(unsigned count) {
    // The gaps are not stored. Were they poison, LLVM's x86 back end could loop for ever on the shuffles.
    Pieces fields(count, Constant::getNullValue(type_));
    for (auto [field, value] : zip_equal(group_.fields, data_)) fields[position(field)] = value;
    return join_into_records(builder_, fields, unit_);
  }

  Pieces from_memory_order(const Pieces& memory) {
    const Pieces fields = split_into_fields(builder_, memory, unit_);
    return map_to_vector<4>(group_.fields, [&](const Field& field) { return fields[position(field)]; });
  }

  // It reads the gaps too, but not the one at the end: the last load is moved back instead.
  Pieces load_all_records(Value* first, unsigned count) {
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

  Pieces records(Value* first, Value* lanes) {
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
    for (unsigned index = 0; index < count; ++index) {
      Value* address = displaced(builder_, first, index * width_ * group_.element_bytes);
      memory[index] = consecutive(address, masks[index], memory[index]);
    }
    return group_.stores ? Pieces{} : from_memory_order(memory);
  }

  Pieces irregular() {
    if (group_.element->isVectorTy()) return whole_vectors();
    if (group_.irregular_kind() == AccessKind::transposed) return transposed();
    const bool has_instruction = group_.stores ? unit_.has_mask_registers() && group_.element_bytes >= 4
                                               : unit_.gathers_of(group_.element_bytes);
    if (values_.shapes()[group_.address.base].lane && !has_instruction) {
      if (is_full(lanes_)) return at_known_distances();
      if (group_.stores)
        return choose(
            builder_, values_.all(lanes_), [&] { return at_known_distances(); }, [&] { return scattered(); });
    }
    return scattered();
  }

  Pieces scattered() {
    Pieces loaded;
    for (auto [index, field] : enumerate(group_.fields)) {
      if (group_.stores)
        builder_.CreateMaskedScatter(data_[index], address_for(keys(), field.offset), align_, lanes_);
      else
        loaded.push_back(gather(field));
    }
    return loaded;
  }

  Value* gather(const Field& field) {
    const Address& address = group_.address;
    if (is_full(lanes_) || unit_.gathers_of(group_.element_bytes) || !has_narrow_index_ ||
        !is_start_of_object(address.root) || field.offset % address.scale() != 0) {
      return builder_.CreateMaskedGather(type_, address_for(keys(), field.offset), align_, lanes_,
                                         Constant::getNullValue(type_));
    }
    // Separate loads cannot be masked, so an inactive lane reads the start of the object.
    Value* harmless = builder_.CreateAddrSpaceCast(values_.scratch(group_.element), address.root->getType());
    Value* root =
        builder_.CreateSelect(values_.any(lanes_), values_.first_lane(address.root, cell_.row), harmless);
    Value* start = ConstantInt::getSigned(keys()->getType(), -field.offset / address.scale());
    return builder_.CreateMaskedGather(
        type_, element_of(root, builder_.CreateSelect(lanes_, keys(), start), field.offset), align_);
  }

  // For all lanes.
  Pieces at_known_distances() {
    Pieces loaded;
    for (auto [index, field] : enumerate(group_.fields)) {
      Value* vector = PoisonValue::get(type_);
      for (auto [lane, address] : enumerate(known_addresses(field.offset))) {
        if (group_.stores)
          builder_.CreateAlignedStore(builder_.CreateExtractElement(data_[index], lane), address, align_);
        else
          vector = builder_.CreateInsertElement(
              vector, builder_.CreateAlignedLoad(group_.element, address, align_), lane);
      }
      if (!group_.stores) loaded.push_back(vector);
    }
    return loaded;
  }

  Pieces known_addresses(int64_t offset) {
    const int64_t stride = *values_.shapes()[group_.address.base].lane;
    Value* first = values_.first_lane(group_.address.base, cell_.row);
    return map_to_vector<4>(seq(width_), [&](int64_t lane) {
      return displaced(builder_, first, (cell_.part * width_ + lane) * stride + offset);
    });
  }

  // The address of the first field for each lane. An inactive lane gets a harmless one.
  Pieces lane_addresses(Type* run) {
    const int64_t offset = group_.fields.front().offset;
    if (values_.shapes()[group_.address.base].lane && is_full(lanes_)) return known_addresses(offset);
    Value* keys = this->keys();
    if (!is_full(lanes_)) {
      keys = address_for(keys, offset);
      Value* harmless = builder_.CreateAddrSpaceCast(values_.scratch(run), group_.address.base->getType());
      keys = builder_.CreateSelect(lanes_, keys, builder_.CreateVectorSplat(width_, harmless));
    }
    // Through the stack, because a load is cheaper than taking a lane out of a register.
    Value* slot = values_.scratch(keys->getType());
    builder_.CreateStore(keys, slot);
    Type* key_type = keys->getType()->getScalarType();
    Pieces addresses;
    for (unsigned lane = 0; lane < width_; ++lane) {
      Value* key = builder_.CreateLoad(key_type, builder_.CreateConstGEP1_32(key_type, slot, lane), true);
      addresses.push_back(is_full(lanes_) ? address_for(key, offset) : key);
    }
    return addresses;
  }

  Pieces whole_vectors() {
    Pieces addresses = lane_addresses(group_.element);
    if (!group_.stores) {
      for (Value*& each : addresses) each = builder_.CreateAlignedLoad(group_.element, each, align_);
      return {concatenateVectors(builder_, addresses)};
    }
    const Pieces vectors = cut(builder_, data_.front(), width_);
    for (auto [vector, address] : zip_equal(vectors, addresses))
      builder_.CreateAlignedStore(vector, address, align_);
    return {};
  }

  Pieces transposed() {
    const unsigned length = group_.length();
    const unsigned count = PowerOf2Ceil(length);
    Type* run = FixedVectorType::get(group_.element, length);
    const Pieces addresses = lane_addresses(run);
    if (has_squares(length)) return by_squares(addresses);
    if (group_.stores) {
      Value* memory = concatenateVectors(builder_, to_memory_order(count));
      for (auto [lane, address] : enumerate(addresses)) {
        builder_.CreateAlignedStore(
            builder_.CreateShuffleVector(memory, createSequentialMask(lane * count, length, 0)), address,
            align_);
      }
      return {};
    }
    const Pieces runs = map_to_vector<4>(addresses, [&](Value* address) {
      return builder_.CreateShuffleVector(builder_.CreateAlignedLoad(run, address, align_),
                                          createSequentialMask(0, length, count - length));
    });
    return from_memory_order(regroup(runs, count));
  }

  unsigned square_side() const { return 16 / group_.element_bytes; }

  // AVX-512 shuffles across a whole register just as quickly.
  bool has_squares(unsigned length) const {
    return !unit_.has_mask_registers() && !group_.element->isVectorTy() &&
           is_contained({4, 8}, group_.element_bytes) && length >= square_side() && width_ >= square_side();
  }

  // Moves 16 bytes of each lane's run at a time. The last 16 may overlap those before. A shorter run must be
  // that of a load from records side by side, which has room for more in all lanes but the last.
  Pieces by_squares(const Pieces& addresses) {
    const unsigned side = square_side();
    const unsigned length = group_.length();
    Pieces loaded(group_.stores ? 0 : group_.fields.size());
    for (size_t next = 0; next < group_.fields.size();) {
      const unsigned start = std::min(position(group_.fields[next]), std::max(length, side) - side);
      const auto address_of = [&](unsigned row, unsigned square) {
        return displaced(builder_, addresses[square * side + row], start * group_.element_bytes);
      };
      if (group_.stores) {
        for (auto [row, squares] :
             enumerate(transpose_squares(builder_, Pieces(ArrayRef(data_).slice(start, side)))))
          for (auto [square, part] : enumerate(cut(builder_, squares, width_ / side)))
            builder_.CreateAlignedStore(part, address_of(row, square), align_);
        next = start + side;
        continue;
      }
      const Pieces fields = transpose_squares(
          builder_, map_to_vector<4>(seq(side), [&](unsigned row) {
            const Pieces parts = map_to_vector<4>(seq<unsigned>(width_ / side), [&](unsigned square) {
              const unsigned count = square * side + row + 1 == width_ ? std::min(length, side) : side;
              Value* part = builder_.CreateAlignedLoad(FixedVectorType::get(group_.element, count),
                                                       address_of(row, square), align_);
              return builder_.CreateShuffleVector(part, createSequentialMask(0, count, side - count));
            });
            return parts.size() == 1 ? parts.front() : concatenateVectors(builder_, parts);
          }));
      for (; next < loaded.size() && position(group_.fields[next]) < start + side; ++next)
        loaded[next] = fields[position(group_.fields[next]) - start];
    }
    return loaded;
  }

  // The same elements in the same order, as `count` vectors.
  Pieces regroup(const Pieces& vectors, unsigned count) {
    Pieces result;
    if (vectors.size() <= count) {
      for (Value* vector : vectors) append_range(result, cut(builder_, vector, count / vectors.size()));
      return result;
    }
    const size_t each = vectors.size() / count;
    for (size_t index = 0; index < count; ++index)
      result.push_back(concatenateVectors(builder_, ArrayRef(vectors).slice(index * each, each)));
    return result;
  }

  const AccessGroup& group_;
  Cell cell_;
  Value* lanes_;
  Pieces data_;
  const VectorUnit& unit_;
  TileValues& values_;
  IRBuilder<>& builder_;
  int64_t width_;
  Type* type_;
  Align align_;
  bool has_narrow_index_;
};

}  // namespace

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
