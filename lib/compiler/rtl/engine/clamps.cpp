#include "compiler/rtl/engine/clamps.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned most_bounds = 2;

struct Bound {
  bool is_upper;
  Bits value, limit;
};

// The ways in which the node keeps a value to a signed limit.
llvm::SmallVector<Bound, 2> bounds_of(Bits node) {
  if (node->operands.empty()) return {};
  const Bits a = node->operands.front();
  const Bits b = node->operands.back();
  const bool are_positive = a->range.isAllNonNegative() && b->range.isAllNonNegative();
  if (node->op == Op::min_signed || (node->op == Op::min_unsigned && are_positive))
    return {{true, a, b}, {true, b, a}};
  if (node->op == Op::max_signed || (node->op == Op::max_unsigned && are_positive))
    return {{false, a, b}, {false, b, a}};
  if (node->op != Op::select) return {};
  const Bits if_true = node->operands[1];
  if (if_true == like(b, 0) && a == sign_of(b)) return {{false, b, if_true}};
  // As in `x >= n ? n - 1 : x`.
  const bool is_less = a->op == Op::less_signed && a->operands[0] == if_true;
  if (is_less && b == a->operands[1] - 1) return {{true, if_true, b}};
  return {};
}

// A sum that wrapped around would jump from one edge to the other.
bool is_near_id(const LinearForm& sum, const Trace& trace) {
  const auto size_of = [](uint64_t number) { return std::abs(llvm::SignExtend64<offset_width>(number)); };
  double reach = size_of(sum.constant);
  unsigned ids = 0;
  for (const auto& [atom, factor] : sum.terms) {
    const bool is_id = factor == 1 && llvm::is_contained(trace.global_ids, atom);
    ids += is_id;
    if (!is_id) reach += size_of(factor) * atom->range.getUnsignedMax().roundToDouble();
  }
  return ids == 1 && 2 * reach < id_margin;
}

std::optional<Clamp> peel(Bits node, unsigned bounds, const Trace& trace, LinearForms& forms) {
  for (const Bound& bound : bounds_of(node)) {
    std::optional<Clamp> clamp;
    if (const LinearForm& sum = forms.of(bound.value, offset_width); is_near_id(sum, trace)) {
      clamp = {.shift = llvm::SignExtend64<offset_width>(sum.constant)};
      for (const auto& [atom, factor] : sum.terms)
        clamp->family.insert(clamp->family.end(), {atom->id, factor});
    } else if (bounds > 1) {
      clamp = peel(bound.value, bounds - 1, trace, forms);
    }
    if (!clamp) continue;
    clamp->family.insert(clamp->family.end(), {bound.is_upper, node->op == Op::select, bound.limit->id});
    return clamp;
  }
  return std::nullopt;
}

}  // namespace

void find_clamp(Access& access, const Trace& trace, LinearForms& forms) {
  if (access.kind != Access::Kind::load) return;
  for (const auto& [atom, factor] : access.form.terms) {
    if (factor > largest_element || atom->width != offset_width) continue;
    const int64_t constant = llvm::SignExtend64<offset_width>(access.form.constant);
    const unsigned within = llvm::mod(constant, static_cast<int64_t>(factor));
    if (within + access.bytes > factor) continue;
    access.clamped = peel(atom, most_bounds, trace, forms);
    if (!access.clamped) continue;
    access.clamped->index = atom;
    access.clamped->element = factor;
    access.clamped->within = within;
    access.clamped->family.insert(access.clamped->family.end(),
                                  {factor, static_cast<uint64_t>(constant - within)});
    return;
  }
}

}  // namespace tandem::rtl
