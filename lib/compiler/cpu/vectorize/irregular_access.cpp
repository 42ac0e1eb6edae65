// Gathers, scatters, and runs of fields that are moved lane by lane and transposed.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/vectorize/branches.hpp"
#include "compiler/cpu/vectorize/cell_access.hpp"
#include "compiler/cpu/vectorize/shuffles.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// Whether its first bytes may be read, once some work-item reads anything through it.
bool is_start_of_object(const Value* root) {
  const unsigned space = root->getType()->getPointerAddressSpace();
  const auto* argument = dyn_cast<Argument>(root);
  return space == local_space || space == private_space || isa<GlobalVariable>(root) ||
         (argument && !is_callee(*argument->getParent()) &&
          argument->getAttributes().hasAttribute(small_attribute));
}

}  // namespace

// What differs between the lanes' addresses: 32-bit indices where possible, or else the pointers.
Value* CellAccess::keys() {
  return values_.vector(has_narrow_index_ ? group_.address.index() : group_.address.base, cell_);
}

// The address at `offset` for one key or a vector of them.
Value* CellAccess::address_for(Value* key, int64_t offset) {
  if (!has_narrow_index_) return displaced(builder_, key, offset);
  return element_of(values_.first_lane(group_.address.root, cell_.row), key, offset);
}

Value* CellAccess::element_of(Value* root, Value* key, int64_t offset) {
  root = displaced(builder_, root, offset);
  return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), group_.address.scale()), root,
                            builder_.CreateSExt(key, key->getType()->getWithNewType(word_type(builder_))));
}

Pieces CellAccess::irregular() {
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

Pieces CellAccess::scattered() {
  Pieces loaded;
  for (auto [index, field] : enumerate(group_.fields)) {
    if (group_.stores)
      builder_.CreateMaskedScatter(data_[index], address_for(keys(), field.offset), align_, lanes_);
    else
      loaded.push_back(gather(field));
  }
  return loaded;
}

Value* CellAccess::gather(const Field& field) {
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
Pieces CellAccess::at_known_distances() {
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

Pieces CellAccess::known_addresses(int64_t offset) {
  const int64_t stride = *values_.shapes()[group_.address.base].lane;
  Value* first = values_.first_lane(group_.address.base, cell_.row);
  return map_to_vector<4>(seq(width_), [&](int64_t lane) {
    return displaced(builder_, first, (cell_.part * width_ + lane) * stride + offset);
  });
}

// The address of the first field for each lane. An inactive lane gets a harmless one.
Pieces CellAccess::lane_addresses(Type* run) {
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

Pieces CellAccess::whole_vectors() {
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

Pieces CellAccess::transposed() {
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

unsigned CellAccess::square_side() const { return 16 / group_.element_bytes; }

// AVX-512 shuffles across a whole register just as quickly.
bool CellAccess::has_squares(unsigned length) const {
  return !unit_.has_mask_registers() && !group_.element->isVectorTy() &&
         is_contained({4, 8}, group_.element_bytes) && length >= square_side() && width_ >= square_side();
}

// Moves 16 bytes of each lane's run at a time. The last 16 may overlap those before. A shorter run must be
// that of a load from records side by side, which has room for more in all lanes but the last.
Pieces CellAccess::by_squares(const Pieces& addresses) {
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
Pieces CellAccess::regroup(const Pieces& vectors, unsigned count) {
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

}  // namespace tandem::compiler
