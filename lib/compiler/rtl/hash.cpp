#include "compiler/rtl/hash.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/graph/linear.hpp"

namespace tandem::rtl {
namespace {

using Digest = std::string;

constexpr size_t max_chain = 64;

// Words with a space after each; no word has one inside.
class Text {
 public:
  Text& operator<<(const std::string& word) {
    text_ += word + " ";
    return *this;
  }
  Text& operator<<(int64_t number) { return *this << std::to_string(number); }
  Text& operator<<(const Place& place) {
    const auto& [stride, from_launch, shift] = place.pace;
    return *this << place.argument << stride << from_launch << shift.argument << shift.scale << place.offset;
  }
  Text& operator<<(const std::vector<Digest>& words) {
    for (const Digest& word : words) *this << word;
    return *this;
  }

  Digest digest() const {
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text_));
    return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
  }

 private:
  std::string text_;
};

bool is_bitwise(Op op) { return op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor; }
bool is_associative(Op op) { return is_bitwise(op) || (op >= Op::min_unsigned && op <= Op::max_signed); }

// Whether the low bits of the result need only the low bits of the operands.
bool is_modular(Op op) {
  return is_bitwise(op) || op == Op::add || op == Op::sub || op == Op::multiply || op == Op::select;
}

class Hasher {
 public:
  explicit Hasher(const Dataflow& flow) : flow_(flow) {}

  // Of the number in the lowest `width` bits of `value`.
  Digest of(Bits value, unsigned width) {
    width = std::min(width, value->width);
    const std::pair key(value->id, width);
    if (const auto known = digests_.find(key); known != digests_.end()) return known->second;
    return digests_[key] = width <= 64 ? of_sum(forms_.of(value, width)) : of_atom(value, width);
  }

 private:
  Digest of_sum(const LinearForm& form) {
    if (form.constant == 0 && form.terms.size() == 1 && form.terms[0].factor == 1) {
      return of_atom(form.terms[0].atom, form.width);
    }
    std::vector<Digest> terms;
    for (const auto& [atom, factor] : form.terms) {
      const Digest digest = of_atom(atom, form.width - llvm::countr_zero(factor));
      terms.push_back(digest + "*" + std::to_string(factor));
    }
    llvm::sort(terms);
    return (Text() << "sum" << (terms.empty() ? 0 : form.width) << form.constant << terms).digest();
  }

  Digest of_atom(Bits value, unsigned width) {
    width = std::min(width, value->width);
    const std::pair key(value->id, width);
    if (const auto known = atoms_.find(key); known != atoms_.end()) return known->second;
    if (value->op == Op::slice && value->parameter == 0) return of(value->operands[0], width);

    Text text;
    text << name_of(value->op) << width;
    if (value->op == Op::constant) {
      text << llvm::toString(value->value().zextOrTrunc(width), 10, false);
    } else if (value->op == Op::input) {
      const Input& input = flow_.input_of(value);
      text << static_cast<int>(input.kind) << input.place;
    } else if (value->op == Op::slice) {
      text << value->parameter << of(value->operands[0], value->parameter + width);
    } else if (value->op == Op::table) {
      for (const llvm::APInt& entry : value->graph->table(value->parameter)) {
        text << llvm::toString(entry.zextOrTrunc(width), 10, false);
      }
      text << of(value->operands[0], value->operands[0]->width);
    } else if (is_modular(value->op)) {
      text << of_operands(value, width);
    } else {
      text << value->width << value->parameter;
      for (Bits operand : value->operands) text << operand->width;
      text << of_operands(value, UINT_MAX);
    }
    return atoms_[key] = text.digest();
  }

  std::vector<Digest> of_operands(Bits value, unsigned width) {
    auto operands = value->operands;
    const bool is_chain = is_associative(value->op);
    for (size_t i = 0; is_chain && i < operands.size() && operands.size() < max_chain;) {
      const Bits link = operands[i];
      if (link->op != value->op) {
        ++i;
        continue;
      }
      operands[i] = link->operands[0];
      operands.push_back(link->operands[1]);
    }
    std::vector<Digest> digests;
    for (Bits operand : operands) digests.push_back(of(operand, width));
    if (is_commutative(value->op)) std::sort(digests.begin(), is_chain ? digests.end() : digests.begin() + 2);
    return digests;
  }

  const Dataflow& flow_;
  LinearForms forms_;
  std::map<std::pair<unsigned, unsigned>, Digest> digests_;
  std::map<std::pair<unsigned, unsigned>, Digest> atoms_;
};

}  // namespace

std::string hash_of(const Dataflow& flow) {
  Hasher hasher(flow);
  Text text;
  for (const ArgumentInfo& argument : flow.kernel.arguments) {
    text << "argument" << (argument.kind == ArgumentKind::value ? argument.size : 0);
  }
  text << "group" << flow.kernel.required_group_size[0];
  for (const auto& [place, value, enable] : flow.stores) {
    text << "store" << place << value->width << hasher.of(value, value->width) << hasher.of(enable, 1);
  }
  for (const auto& [place, op, value] : flow.reductions) {
    text << "reduce" << place << name_of(op) << value->width << hasher.of(value, value->width);
  }
  for (const auto& [written, others] : flow.may_overlap) {
    for (unsigned other : others) text << "overlap" << written << other;
  }
  return "1:" + text.digest();
}

}  // namespace tandem::rtl
