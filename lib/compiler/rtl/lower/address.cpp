#include "compiler/rtl/lower/address.hpp"

#include <numeric>

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

// Offsets are compared modulo 2^32, where every way to widen an index agrees. That is exact for an access
// inside its object, since the driver refuses a launch whose streams would pass 2 GiB.
constexpr unsigned offset_bits = 32;

constexpr unsigned max_stride = 256;
constexpr int64_t max_buffer_entries = 1024;
constexpr int64_t max_array_entries = 65536;
constexpr unsigned max_splits = 64;
constexpr uint64_t max_offsets = 4'000'000;  // in all, which bounds the time that a kernel takes to lower

int64_t as_signed(uint64_t value) { return static_cast<int32_t>(value); }

// The condition under which a selection, minimum or maximum takes the first of its last two operands.
Bits condition_of(Bits choice) {
  if (choice->operands.empty()) return {};
  const Bits a = choice->operands.front();
  const Bits b = choice->operands.back();
  switch (choice->op) {
    case Op::select: return a;
    case Op::min_unsigned: return less_unsigned(a, b);
    case Op::min_signed: return less_signed(a, b);
    case Op::max_unsigned: return less_unsigned(b, a);
    case Op::max_signed: return less_signed(b, a);
    default: return {};
  }
}

bool is_choice(Bits value) {
  return value->op == Op::select || (value->op >= Op::min_unsigned && value->op <= Op::max_signed);
}

llvm::ArrayRef<Bits> arms_of(Bits choice) { return llvm::ArrayRef(choice->operands).take_back(2); }

[[noreturn]] void refuse_index(const MemoryObject& buffer) {
  throw Refusal("'" + buffer.name +
                "' is accessed at a computed index; logic can reach a sum of constant "
                "multiples of get_global_id(0), of one int argument, and of a value that its type or a mask "
                "bounds to " +
                std::to_string(max_buffer_entries) + " entries");
}

}  // namespace

Bits Addresses::add_object(MemoryObject object) {
  objects_.push_back(std::move(object));
  return flow_.read({Input::Kind::address, pointer_bits_, {object_count() - 1}});
}

std::vector<Way> Addresses::resolve(Predicate when, Bits pointer, unsigned bytes) {
  std::vector<Way> ways;
  splits_ = 0;
  resolve(when, forms_.of(pointer, offset_bits), bytes, ways);
  return ways;
}

std::optional<Bits> Addresses::distance(Bits a, Bits b) {
  LinearForm form = forms_.of(a, offset_bits);
  const auto has_address = [&] {
    return llvm::any_of(form.terms,
                        [&](const auto& term) { return mentions(term.atom, Input::Kind::address); });
  };
  if (!has_address()) return std::nullopt;
  form.add(forms_.of(b, offset_bits), -1);
  if (has_address()) return std::nullopt;
  return sign_extend(sum_of_terms(form, 1) + as_signed(form.constant), a->width);
}

void Addresses::resolve(Predicate when, LinearForm form, unsigned bytes, std::vector<Way>& ways) {
  if (when == Predicate::never || split_choice(when, form, Input::Kind::address, bytes, ways)) return;
  const auto base = llvm::find_if(form.terms, [&](const LinearForm::Term& term) {
    return term.factor == 1 && is_input(term.atom, Input::Kind::address);
  });
  if (base == form.terms.end()) throw Refusal("it is not known which array this pointer points into");

  Way access{when, flow_.input_of(base->atom).place.argument};
  const MemoryObject& target = objects_[access.object];
  if (!target.bytes && split_choice(when, form, Input::Kind::global_id, bytes, ways)) return;
  form.terms.erase(base);
  if (!target.bytes) access.pace = remove_pace(form, target);
  list_offsets(form, bytes, access);
  if (!access.offsets.empty()) ways.push_back(std::move(access));
}

// An access at `c ? p : q` is one at `p` or one at `q`.
bool Addresses::split_choice(Predicate when, const LinearForm& form, Input::Kind about, unsigned bytes,
                             std::vector<Way>& ways) {
  const auto choice = llvm::find_if(form.terms, [&](const LinearForm::Term& term) {
    return is_choice(term.atom) && mentions(term.atom, about);
  });
  if (choice == form.terms.end()) return false;
  if (++splits_ > max_splits) throw Refusal("this pointer can point to too many places");
  Predicate taken = predicates_.both(when, predicates_.when(condition_of(choice->atom)));
  for (Bits arm : arms_of(choice->atom)) {
    LinearForm way = form;
    way.add(forms_.of(arm, offset_bits), way.remove(choice->atom));
    resolve(taken, std::move(way), bytes, ways);
    taken = predicates_.without(when, taken);
  }
  return true;
}

bool Addresses::mentions(Bits value, Input::Kind kind) {
  if (!is_choice(value)) return is_input(value, kind);
  if (const auto known = mentions_.find({value->id, kind}); known != mentions_.end()) return known->second;
  const bool found = llvm::any_of(arms_of(value), [&](Bits arm) {
    return llvm::any_of(forms_.of(arm, offset_bits).terms,
                        [&](const LinearForm::Term& term) { return mentions(term.atom, kind); });
  });
  mentions_[{value->id, kind}] = found;
  return found;
}

bool Addresses::is_input(Bits value, Input::Kind kind) const {
  return value->op == Op::input && flow_.input_of(value).kind == kind;
}

Pace Addresses::remove_pace(LinearForm& form, const MemoryObject& buffer) {
  const auto factor_of = [&](Input::Kind kind) {
    return as_signed(form.remove(flow_.read({kind, id_bits})));
  };
  const int64_t per_id = factor_of(Input::Kind::global_id);
  const int64_t stride = per_id + factor_of(Input::Kind::index);
  const int64_t per_offset = per_id + factor_of(Input::Kind::global_offset);
  if (per_offset != 0 && per_offset != stride) refuse_index(buffer);
  if (stride < 0 || stride > max_stride) {
    throw Refusal("successive work-items are " + std::to_string(stride) + " bytes apart in '" + buffer.name +
                  "'; a stream moves forward by at most " + std::to_string(max_stride));
  }
  return {static_cast<unsigned>(stride), per_offset != stride, remove_shift(form)};
}

LogicShift Addresses::remove_shift(LinearForm& form) const {
  for (const auto [atom, factor] : form.terms) {
    if (!is_input(atom, Input::Kind::value) || atom->width < offset_bits) continue;
    const Place& place = flow_.input_of(atom).place;
    if (place.offset != 0) continue;
    form.remove(atom);
    return {place.argument, static_cast<int32_t>(factor)};
  }
  return {};
}

void Addresses::list_offsets(const LinearForm& form, unsigned bytes, Way& access) {
  const MemoryObject& target = objects_[access.object];
  const int64_t start = as_signed(form.constant);
  int64_t step = 0;
  for (const LinearForm::Term& term : form.terms) step = std::gcd(step, as_signed(term.factor));
  step = std::max<int64_t>(step, 1);
  Bits index = sum_of_terms(form, step);
  // Only a power of two still divides a product that has wrapped around.
  if (index->signed_bits() + llvm::Log2_64_Ceil(step) >= offset_bits) {
    step &= -step;
    index = sum_of_terms(form, step);
  }

  int64_t first = index->range.getSignedMin().getSExtValue();
  int64_t last = index->range.getSignedMax().getSExtValue();
  if (target.bytes) {
    // An index whose product with the step can wrap around may be anywhere in the array.
    const bool wraps = index->signed_bits() + llvm::Log2_64_Ceil(step) >= offset_bits;
    const int64_t lowest = llvm::divideCeilSigned(-start, step);
    const int64_t highest =
        llvm::divideFloorSigned(static_cast<int64_t>(*target.bytes) - bytes - start, step);
    first = wraps ? lowest : std::max(first, lowest);
    last = wraps ? highest : std::min(last, highest);
    if (last - first >= max_array_entries) {
      throw Refusal("'" + target.name + "' has more than " + std::to_string(max_array_entries) + " entries");
    }
  } else {
    if (last - first >= max_buffer_entries) refuse_index(target);
    if (access.pace == Pace{}) first = std::max(first, llvm::divideCeilSigned(-start, step));
  }
  for (int64_t i = first; i <= last; ++i) access.offsets.push_back(start + i * step);
  access.index = index - first;
  offsets_ += access.offsets.size();
  if (offsets_ > max_offsets) throw Refusal("unrolled, it reaches far more array elements than logic can");
}

Bits Addresses::sum_of_terms(const LinearForm& form, int64_t divisor) {
  Bits sum = flow_.graph().constant(offset_bits, 0);
  for (const LinearForm::Term& term : form.terms) {
    sum = sum + zero_extend(term.atom, offset_bits) * like(sum, as_signed(term.factor) / divisor);
  }
  return sum;
}

}  // namespace tandem::rtl
