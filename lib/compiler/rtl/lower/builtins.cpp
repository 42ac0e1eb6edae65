#include "compiler/rtl/lower/builtins.hpp"

#include <llvm/ADT/FloatingPointMode.h>

#include <map>

#include "compiler/builtins/signature.hpp"
#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/arithmetic.hpp"

namespace tandem::rtl {
namespace {

namespace library = compiler::builtins;
namespace id = llvm::Intrinsic;
using llvm::CmpInst;
using llvm::Instruction;
using llvm::RoundingMode;

// One lane of a call. Arguments that the builtin lacks repeat its last.
struct Call {
  Bits x, y, z;
  bool is_signed;
  bool is_vector;
  unsigned width;  // of the result

  Bits least(Bits a, Bits b) const { return make(is_signed ? Op::min_signed : Op::min_unsigned, a, b); }
  Bits greatest(Bits a, Bits b) const { return make(is_signed ? Op::max_signed : Op::max_unsigned, a, b); }
  Bits widen(Bits a) const { return (is_signed ? sign_extend : zero_extend)(a, 2 * a->width); }
  Bits exact(unsigned opcode) const { return exact_result(opcode, is_signed, x, y); }
  Bits intrinsic(id::ID which) const { return lower_intrinsic(which, width, {x, y, z}); }
  Bits truth(Bits condition) const { return (is_vector ? sign_extend : zero_extend)(condition, width); }
  Bits test(CmpInst::Predicate test) const { return truth(lower_comparison(test, x, y)); }
  Bits is_in(unsigned classes) const {
    return truth(lower_intrinsic(id::is_fpclass, 1, {x, like(x, classes)}));
  }
};

using Definitions = std::map<std::string_view, Bits (*)(const Call&)>;

Bits select_lane(const Call& c) { return choose(c.is_vector ? sign_of(c.z) : any(c.z), c.y, c.x); }
Bits select_bits(const Call& c) { return (c.x & ~c.z) | (c.y & c.z); }

Definitions integer_builtins() {
  using C = const Call&;
  return {
      {"min", [](C c) { return c.least(c.x, c.y); }},
      {"max", [](C c) { return c.greatest(c.x, c.y); }},
      {"clamp", [](C c) { return c.least(c.greatest(c.x, c.y), c.z); }},
      {"abs", [](C c) { return c.is_signed ? c.intrinsic(id::abs) : c.x; }},
      {"abs_diff", [](C c) { return c.greatest(c.x, c.y) - c.least(c.x, c.y); }},
      {"add_sat", [](C c) { return c.intrinsic(c.is_signed ? id::sadd_sat : id::uadd_sat); }},
      {"sub_sat", [](C c) { return c.intrinsic(c.is_signed ? id::ssub_sat : id::usub_sat); }},
      {"hadd", [](C c) { return slice(c.exact(Instruction::Add), 1, c.width); }},
      {"rhadd", [](C c) { return slice(c.exact(Instruction::Add) + 1, 1, c.width); }},
      {"clz", [](C c) { return c.intrinsic(id::ctlz); }},
      {"ctz", [](C c) { return c.intrinsic(id::cttz); }},
      {"popcount", [](C c) { return c.intrinsic(id::ctpop); }},
      {"rotate", [](C c) { return lower_intrinsic(id::fshl, c.width, {c.x, c.x, c.y}); }},
      {"upsample", [](C c) { return concat({c.y, c.x}); }},
      {"mul_hi", [](C c) { return high(c.exact(Instruction::Mul), c.width); }},
      {"mad_hi", [](C c) { return high(c.exact(Instruction::Mul), c.width) + c.z; }},
      {"mad_sat",
       [](C c) {
         return saturate(c.exact(Instruction::Mul) + c.widen(c.z), c.is_signed, c.width, c.is_signed);
       }},
      {"mul24", [](C c) { return c.x * c.y; }},
      {"mad24", [](C c) { return c.x * c.y + c.z; }},
      {"select", select_lane},
      {"bitselect", select_bits},
  };
}

// Between equal zeros, and with a NaN, these choose as the CPU devices do.
Bits at_most(Bits x, Bits limit) { return select(lower_comparison(CmpInst::FCMP_OLT, limit, x), limit, x); }
Bits at_least(Bits x, Bits limit) { return select(lower_comparison(CmpInst::FCMP_OGT, limit, x), limit, x); }
Bits least_number(Bits x, Bits y) {
  return select(lower_comparison(CmpInst::FCMP_UNO, y, y), x, at_most(y, x));
}
Bits greatest_number(Bits x, Bits y) {
  return select(lower_comparison(CmpInst::FCMP_UNO, y, y), x, at_least(y, x));
}

Definitions float_builtins() {
  using C = const Call&;
  return {
      {"min", [](C c) { return at_most(c.x, c.y); }},
      {"max", [](C c) { return at_least(c.x, c.y); }},
      {"fmin", [](C c) { return least_number(c.x, c.y); }},
      {"fmax", [](C c) { return greatest_number(c.x, c.y); }},
      {"clamp", [](C c) { return least_number(greatest_number(c.x, c.y), c.z); }},
      {"fabs", [](C c) { return c.intrinsic(id::fabs); }},
      {"copysign", [](C c) { return c.intrinsic(id::copysign); }},
      {"floor", [](C c) { return c.intrinsic(id::floor); }},
      {"ceil", [](C c) { return c.intrinsic(id::ceil); }},
      {"trunc", [](C c) { return c.intrinsic(id::trunc); }},
      {"rint", [](C c) { return c.intrinsic(id::rint); }},
      {"round", [](C c) { return c.intrinsic(id::round); }},
      {"fma", [](C c) { return c.intrinsic(id::fma); }},
      {"mad", [](C c) { return c.intrinsic(id::fma); }},
      {"sqrt", [](C c) { return c.intrinsic(id::sqrt); }},
      {"isequal", [](C c) { return c.test(CmpInst::FCMP_OEQ); }},
      {"isnotequal", [](C c) { return c.test(CmpInst::FCMP_UNE); }},
      {"isgreater", [](C c) { return c.test(CmpInst::FCMP_OGT); }},
      {"isgreaterequal", [](C c) { return c.test(CmpInst::FCMP_OGE); }},
      {"isless", [](C c) { return c.test(CmpInst::FCMP_OLT); }},
      {"islessequal", [](C c) { return c.test(CmpInst::FCMP_OLE); }},
      {"islessgreater", [](C c) { return c.test(CmpInst::FCMP_ONE); }},
      {"isordered", [](C c) { return c.test(CmpInst::FCMP_ORD); }},
      {"isunordered", [](C c) { return c.test(CmpInst::FCMP_UNO); }},
      {"isnan", [](C c) { return c.test(CmpInst::FCMP_UNO); }},
      {"isinf", [](C c) { return c.is_in(llvm::fcInf); }},
      {"isfinite", [](C c) { return c.is_in(llvm::fcFinite); }},
      {"isnormal", [](C c) { return c.is_in(llvm::fcNormal); }},
      {"signbit", [](C c) { return c.truth(sign_of(c.x)); }},
      {"select", select_lane},
      {"bitselect", select_bits},
  };
}

// Engines take the kernel library's forms for it.
bool is_half(const library::Scalar& scalar) { return scalar.is_floating() && scalar.bits == 16; }

// `suffix` is what follows "convert_".
LaneFunction conversion(std::string_view suffix, const library::Scalar& from) {
  const library::Scalar* to = library::take_scalar(suffix);
  if (!to || is_half(*to)) return {};
  library::take_width(suffix);
  const bool saturates = library::take(suffix, "_sat");
  RoundingMode mode = to->is_floating() ? RoundingMode::NearestTiesToEven : RoundingMode::TowardZero;
  if (suffix == "_rte") mode = RoundingMode::NearestTiesToEven;
  if (suffix == "_rtz") mode = RoundingMode::TowardZero;
  if (suffix == "_rtp") mode = RoundingMode::TowardPositive;
  if (suffix == "_rtn") mode = RoundingMode::TowardNegative;

  return [=](unsigned width, llvm::ArrayRef<Bits> arguments) {
    Bits x = arguments.front();
    Graph& graph = *x->graph;
    const auto rounding = static_cast<unsigned>(mode);
    if (to->is_floating()) {
      if (from.is_floating()) return x;
      return graph.make(from.is_signed() ? Op::float_from_signed : Op::float_from_unsigned, width, {x},
                        rounding);
    }
    if (from.is_floating()) {
      if (mode != RoundingMode::TowardZero) x = graph.make(Op::float_round, x->width, {x}, rounding);
      return graph.make(to->is_signed() ? Op::float_to_signed : Op::float_to_unsigned, width, {x});
    }
    if (saturates) return saturate(x, from.is_signed(), width, to->is_signed());
    return (from.is_signed() ? sign_extend : zero_extend)(x, width);
  };
}

}  // namespace

LaneFunction exact_builtin(std::string_view symbol) {
  const std::optional<library::Signature> signature = library::parse_signature(symbol);
  if (!signature || signature->parameters.empty()) return {};
  if (!std::ranges::all_of(signature->parameters, &library::Parameter::is_number)) return {};
  const library::Parameter first = signature->parameters.front();
  if (is_half(*first.scalar)) return {};
  std::string_view name = signature->name;
  if (library::take(name, "convert_")) return conversion(name, *first.scalar);

  const Definitions definitions = first.is_floating() ? float_builtins() : integer_builtins();
  const auto found = definitions.find(name);
  if (found == definitions.end()) return {};
  return [first, define = found->second](unsigned width, llvm::ArrayRef<Bits> arguments) {
    const Bits second = arguments[std::min<size_t>(1, arguments.size() - 1)];
    return define(
        {arguments.front(), second, arguments.back(), first.scalar->is_signed(), first.width > 1, width});
  };
}

}  // namespace tandem::rtl
