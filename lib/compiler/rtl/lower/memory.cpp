#include "compiler/rtl/lower/memory.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

llvm::APInt neutral_element(Op op, unsigned width) {
  switch (op) {
    case Op::bit_and:
    case Op::min_unsigned: return llvm::APInt::getAllOnes(width);
    case Op::min_signed: return llvm::APInt::getSignedMaxValue(width);
    case Op::max_signed: return llvm::APInt::getSignedMinValue(width);
    default: return llvm::APInt::getZero(width);
  }
}

}  // namespace

Bits Memory::add_buffer(unsigned argument) {
  buffers_.push_back(&objects_.emplace_back(Object{{flow_.graph(), predicates_}, {}, argument}));
  return addresses_.add_object({flow_.kernel.arguments[argument].name});
}

Bits Memory::add_array(std::string name, uint64_t bytes, Initial initial) {
  objects_.push_back({{flow_.graph(), predicates_}, std::move(initial)});
  return addresses_.add_object({std::move(name), bytes});
}

Bits Memory::load(Predicate when, Bits pointer, unsigned bytes) {
  llvm::SmallVector<std::pair<Predicate, Bits>> cases;
  for (const Way& access : addresses_.resolve(when, pointer, bytes)) {
    std::vector<Bits> entries;
    entries.reserve(access.offsets.size());
    for (int64_t offset : access.offsets) entries.push_back(load_from(access, offset, bytes));
    cases.emplace_back(access.when, pick(entries, access.index));
    if (objects_[access.object].argument) check_independence(objects_[access.object]);
  }
  return cases.empty() ? flow_.graph().constant(8 * bytes, 0) : predicates_.merge(cases);
}

Bits Memory::load_from(const Way& access, int64_t offset, unsigned bytes) {
  Object& object = objects_[access.object];
  if (!object.argument) {
    return object.contents.read(access.when, offset, bytes,
                                object.initial ? Contents::Initial(object.initial) : Contents::Initial());
  }
  object.reads.insert({{*object.argument, access.pace, offset}, bytes});
  for (Object* other : buffers_) {
    if (other->is_written()) other->read_after_writing.insert(*object.argument);
  }
  return object.contents.read(access.when, offset, bytes, [&](int64_t at, unsigned size) {
    return flow_.read({Input::Kind::buffer, 8 * size, {*object.argument, access.pace, at}});
  });
}

void Memory::store(Predicate when, Bits pointer, Bits value) {
  for (const Way& access : addresses_.resolve(when, pointer, value->width / 8)) {
    Object& object = objects_[access.object];
    for (const auto& [entry, offset] : llvm::enumerate(access.offsets)) {
      object.contents.write(reaches(access, entry), offset, value);
    }
    if (!object.argument) continue;
    if (access.pace.stride == 0) {
      throw Refusal(
          "this store to '" + name_of(object) +
          "' does not move with get_global_id(0); work-items can share an address only through atomics");
    }
    if (object.written_at.value_or(access.pace) != access.pace) {
      throw Refusal("'" + name_of(object) +
                    "' is written at two different strides, or at offsets from different arguments");
    }
    object.written_at = access.pace;
    check_independence(object);
  }
}

void Memory::reduce(Predicate when, Bits pointer, Op op, Bits value) {
  const Bits neutral = like(value, neutral_element(op, value->width));
  for (const Way& access : addresses_.resolve(when, pointer, value->width / 8)) {
    Object& object = objects_[access.object];
    if (!object.argument || access.pace.stride != 0) {
      throw Refusal("an atomic operation must be on a fixed address in a global buffer");
    }
    if (!object.reductions.empty() && object.reductions.begin()->second.place.pace != access.pace) {
      throw Refusal("an argument decides whether two atomic operations in '" + name_of(object) +
                    "' share an address");
    }
    for (const auto& [entry, offset] : llvm::enumerate(access.offsets)) {
      const Reduction fresh{{*object.argument, access.pace, offset}, op, neutral};
      Reduction& reduction = object.reductions.try_emplace(offset, fresh).first->second;
      if (reduction.op != op || reduction.value->width != value->width) {
        throw Refusal("different atomic operations share an address in '" + name_of(object) + "'");
      }
      const Bits part = select(predicates_.bits(reaches(access, entry)), value, neutral);
      reduction.value = reduction.value == neutral ? part : make(op, reduction.value, part);
    }
    check_independence(object);
  }
}

Predicate Memory::reaches(const Way& access, size_t entry) {
  if (access.offsets.size() == 1) return access.when;
  const Bits index = low(access.index, llvm::Log2_64_Ceil(access.offsets.size()));
  return predicates_.both(access.when, predicates_.when(equal(index, like(index, entry))));
}

// Work-items overlap in the pipeline, so none may see or overwrite what another writes.
void Memory::check_independence(const Object& buffer) const {
  const std::string name = "'" + name_of(buffer) + "'";
  int64_t end = INT64_MIN;
  for (const auto& [offset, reduction] : buffer.reductions) {
    if (buffer.written_at) throw Refusal(name + " takes both atomic operations and plain stores");
    if (offset < end) throw Refusal("different atomic operations share an address in " + name);
    end = offset + reduction.value->width / 8;
    for (const auto& [place, bytes] : buffer.reads) {
      if (place.pace != reduction.place.pace || (place.offset < end && offset < place.offset + bytes)) {
        throw Refusal(name + " is read while atomic operations change it");
      }
    }
  }
  if (!buffer.written_at) return;

  const auto& cells = buffer.contents.cells();
  const int64_t stride = buffer.written_at->stride;
  if (cells.rbegin()->first + cells.rbegin()->second.bytes - cells.begin()->first > stride) {
    throw Refusal("a work-item's stores to " + name + " reach further than its own " +
                  std::to_string(stride) + " bytes");
  }
  for (const auto& [place, bytes] : buffer.reads) {
    for (const auto& [offset, cell] : cells) {
      // The work-items, relative to this one, whose copy of the cell the read touches.
      const int64_t first = llvm::divideCeilSigned(place.offset - offset - cell.bytes + 1, stride);
      const int64_t last = llvm::divideFloorSigned(place.offset + bytes - 1 - offset, stride);
      if (place.pace != *buffer.written_at || (first <= last && (first != 0 || last != 0))) {
        throw Refusal("a work-item reads a part of " + name +
                      " that another writes; write to a second buffer");
      }
    }
  }
}

void Memory::finish() {
  for (const Object* buffer : buffers_) {
    for (const auto& [offset, cell] : buffer->contents.cells()) {
      Predicate written = Predicate::never;
      for (const Contents::Write& write : cell.writes) written = predicates_.either(written, write.when);
      flow_.stores.push_back({{*buffer->argument, *buffer->written_at, offset},
                              buffer->contents.read(written, offset, cell.bytes),
                              predicates_.bits(written)});
    }
    for (const auto& [offset, reduction] : buffer->reductions) flow_.reductions.push_back(reduction);
    if (!buffer->written_at) continue;
    for (const Object* other : buffers_) {
      if (!other->is_written() && !buffer->read_after_writing.contains(*other->argument)) {
        flow_.may_overlap[*buffer->argument].insert(*other->argument);
      }
    }
  }
}

const std::string& Memory::name_of(const Object& buffer) const {
  return flow_.kernel.arguments[*buffer.argument].name;
}

}  // namespace tandem::rtl
