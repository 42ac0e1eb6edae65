#include "compiler/rtl/graph/linear.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

// A longer sum becomes an atom, which keeps the work linear in the size of the graph.
constexpr size_t max_terms = 64;

LinearForm just(Bits atom, unsigned width) { return {width, 0, {{atom, 1}}}; }

}  // namespace

void LinearForm::add(const LinearForm& other, uint64_t factor) {
  const auto mask = llvm::maskTrailingOnes<uint64_t>(width);
  constant = (constant + other.constant * factor) & mask;
  for (const Term& term : other.terms) {
    auto place = llvm::partition_point(terms, [&](const Term& own) { return own.atom->id < term.atom->id; });
    if (place == terms.end() || place->atom != term.atom) place = terms.insert(place, {term.atom, 0});
    place->factor = (place->factor + term.factor * factor) & mask;
    if (place->factor == 0) terms.erase(place);
  }
}

uint64_t LinearForm::remove(Bits atom) {
  const auto place = llvm::find_if(terms, [&](const Term& term) { return term.atom == atom; });
  if (place == terms.end()) return 0;
  const uint64_t factor = place->factor;
  terms.erase(place);
  return factor;
}

const LinearForm& LinearForms::of(Bits value, unsigned width) {
  const std::pair key(value->id, width);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  LinearForm form = decompose(value, width);
  if (form.terms.size() > max_terms) form = just(value, width);
  return known_.emplace(key, std::move(form)).first->second;
}

LinearForm LinearForms::decompose(Bits value, unsigned width) {
  LinearForm form{width};
  if (value->is_constant()) return {width, value->value().zextOrTrunc(width).getZExtValue()};
  if (value->op == Op::concat) {
    unsigned start = 0;
    for (Bits part : value->operands) {
      if (start < width) form.add(of(part, width - start), uint64_t{1} << start);
      start += part->width;
    }
    return form;
  }
  // A narrower value has wrapped around at its own width.
  if (value->width < width || value->operands.empty()) return just(value, width);

  const Bits a = value->operands.front();
  const Bits b = value->operands.back();
  if (value->op == Op::add || value->op == Op::sub) {
    form.add(of(a, width), 1);
    form.add(of(b, width), value->op == Op::add ? 1 : -1);
  } else if (value->op == Op::multiply && b->is_constant()) {
    form.add(of(a, width), of(b, width).constant);
  } else if (value->op == Op::multiply && value->width > width) {
    form = of(low(a, width) * low(b, width), width);
  } else if (is_not(value)) {
    form.add(of(b, width), 1);
    form.add(of(a, width), -1);
  } else if (value->op == Op::slice && value->parameter == 0) {
    form = of(a, width);
  } else if (value->op == Op::sign_extend) {
    form = of(a, width);
    if (a->width < width) form.add(of(sign_of(a), width), -(uint64_t{1} << a->width));
  } else {
    form = just(value, width);
  }
  return form;
}

}  // namespace tandem::rtl
