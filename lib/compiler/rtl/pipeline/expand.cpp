#include "compiler/rtl/pipeline/expand.hpp"

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/pipeline/float_units.hpp"
#include "compiler/rtl/pipeline/integer_units.hpp"

namespace tandem::rtl {
namespace {

class Expander {
 public:
  Expander(llvm::ArrayRef<Bits> roots, llvm::function_ref<Bits(Bits)> replace_input)
      : uses_(roots.front()->graph->size()) {
    const std::vector<Bits> nodes = reachable_from(roots);
    for (Bits root : roots) need(root, root->width, {});
    for (Bits node : llvm::reverse(nodes)) need_operands(node);
    for (Bits node : nodes) {
      if (is_inner_sum(node)) continue;
      node->graph->set_origin(node->origin);
      uses_[node->id].replacement = node->op == Op::input ? replace_input(node) : rebuild(node);
    }
  }

  Bits replacement(Bits node) const { return uses_[node->id].replacement; }

 private:
  struct Use {
    unsigned bits = 1;  // the lowest ones, which alone are right in the replacement
    unsigned count = 0;
    bool is_term = false;
    Bits replacement;
  };

  // Enough low bits to tell all of the node that is needed.
  unsigned width_to_compute(Bits node) const {
    return std::min({uses_[node->id].bits, node->unsigned_bits(), node->signed_bits()});
  }

  void need(Bits value, unsigned bits, Bits user) {
    Use& use = uses_[value->id];
    use.bits = std::max(use.bits, std::min(bits, value->width));
    use.is_term = user && user->op == Op::add;
    ++use.count;
  }

  void need_operands(Bits node) {
    const unsigned bits = uses_[node->id].bits;
    unsigned start = 0;
    for (const auto& [position, operand] : llvm::enumerate(node->operands)) {
      unsigned needed = operand->width;
      switch (node->op) {
        case Op::slice: needed = node->parameter + bits; break;
        case Op::concat: needed = bits - std::min(bits, start); break;
        case Op::sign_extend:
        case Op::add:
        case Op::sub:
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor:
        case Op::select:
        case Op::multiply: needed = bits; break;
        case Op::shift_left: needed = position == 0 ? bits : needed; break;
        default: break;
      }
      need(operand, needed, node);
      start += operand->width;
    }
  }

  // A sum that only feeds another is part of one tree of adders with it.
  bool is_inner_sum(Bits node) const {
    return node->op == Op::add && uses_[node->id].count == 1 && uses_[node->id].is_term;
  }

  Bits rebuild_sum(Bits sum, unsigned width) const {
    std::vector<Bits> terms;
    for (auto open = sum->operands; !open.empty();) {
      const Bits term = open.pop_back_val();
      if (is_inner_sum(term)) {
        open.append(term->operands);
      } else {
        terms.push_back(low(replacement(term), width));
      }
    }
    return build_sum(terms);
  }

  Bits rebuild(Bits node) const {
    if (node->is_constant()) return node;
    llvm::SmallVector<Bits, 3> in;
    for (Bits operand : node->operands) in.push_back(replacement(operand));
    if (is_wiring(node->op) || node->op == Op::unit)
      return node->graph->make(node->op, node->width, in, node->parameter);
    const unsigned width = width_to_compute(node);
    const Bits result = low(node->op == Op::add ? rebuild_sum(node, width) : build(*node, width, in), width);
    return width == node->unsigned_bits() ? zero_extend(result, node->width)
                                          : sign_extend(result, node->width);
  }

  // At least the lowest `width` bits of the node.
  static Bits build(const Node& node, unsigned width, llvm::ArrayRef<Bits> in) {
    const Bits a = in.front();
    const Bits b = in.back();
    const auto mode = static_cast<llvm::RoundingMode>(node.parameter);
    const auto choose_low = [&](Bits first) { return select(first, low(a, width), low(b, width)); };
    switch (node.op) {
      case Op::sub:
      case Op::bit_and:
      case Op::bit_or:
      case Op::bit_xor: return make(node.op, low(a, width), low(b, width));
      case Op::select: return select(a, low(in[1], width), low(b, width));
      case Op::shift_left: return low(a, width) << b;
      case Op::shift_right: return zero_extend(low(a, a->unsigned_bits()) >> b, width);
      case Op::shift_right_signed: return sign_extend(make(node.op, low(a, a->signed_bits()), b), width);
      case Op::table: {
        Table table = node.graph->table(node.parameter);
        for (llvm::APInt& entry : table) entry = entry.trunc(width);
        return node.graph->lookup(std::move(table), a);
      }
      case Op::multiply: return build_product(low(a, width), low(b, width));
      case Op::divide_unsigned: return build_unsigned_division(a, b).quotient;
      case Op::divide_signed: return build_signed_division(a, b).quotient;
      case Op::remainder_unsigned: return build_unsigned_division(a, b).remainder;
      case Op::remainder_signed: return build_signed_division(a, b).remainder;
      case Op::min_unsigned: return choose_low(less_unsigned(a, b));
      case Op::min_signed: return choose_low(less_signed(a, b));
      case Op::max_unsigned: return choose_low(less_unsigned(b, a));
      case Op::max_signed: return choose_low(less_signed(b, a));
      case Op::leading_zeros: return build_leading_zeros(a);
      case Op::count_ones: return build_count_ones(a);
      case Op::float_add: return build_float_add(a, b);
      case Op::float_multiply: return build_float_multiply(a, b);
      case Op::float_multiply_add: return build_float_multiply_add(a, in[1], b);
      case Op::float_divide: return build_float_divide(a, b);
      case Op::float_root: return build_float_root(a);
      case Op::float_round: return build_float_round(a, mode);
      case Op::float_from_unsigned: return build_float_from_integer(a, false, mode);
      case Op::float_from_signed: return build_float_from_integer(a, true, mode);
      case Op::float_to_unsigned: return build_float_to_integer(a, node.width, false);
      case Op::float_to_signed: return build_float_to_integer(a, node.width, true);
      default: return node.graph->make(node.op, node.width, in);
    }
  }

  std::vector<Use> uses_;  // by id
};

}  // namespace

std::vector<Bits> expand(llvm::ArrayRef<Bits> roots, llvm::function_ref<Bits(Bits)> replace_input) {
  if (roots.empty()) return {};
  const Expander expander(roots, replace_input);
  std::vector<Bits> replacements;
  replacements.reserve(roots.size());
  for (Bits root : roots) replacements.push_back(expander.replacement(root));
  return replacements;
}

}  // namespace tandem::rtl
