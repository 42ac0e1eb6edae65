// Random expressions over two small inputs, each with its whole truth table as first written. Simplifying,
// expanding and hashing must all respect that table.

#include <gtest/gtest.h>

#include <random>

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/graph/semantics.hpp"
#include "compiler/rtl/hash.hpp"
#include "compiler/rtl/pipeline/expand.hpp"

namespace tandem::rtl {
namespace {

constexpr unsigned input_bits = 3;
constexpr unsigned rows = 1 << (2 * input_bits);

using Column = std::vector<llvm::APInt>;

struct Expression {
  Bits node;
  Column truth;
};

Column tabulate(Bits root) {
  std::map<unsigned, Column> columns;
  for (Bits node : reachable_from({root})) {
    Column& column = columns[node->id];
    for (unsigned row = 0; row < rows; ++row) {
      llvm::SmallVector<llvm::APInt> in;
      for (Bits operand : node->operands) in.push_back(columns[operand->id][row]);
      column.push_back(node->op == Op::input
                           ? llvm::APInt(32, row).extractBits(input_bits, node->parameter * input_bits)
                           : evaluate(*node, in));
      if (!node->range.contains(column.back())) ADD_FAILURE() << name_of(node->op) << " leaves its range";
    }
  }
  return columns[root->id];
}

class Expressions {
 public:
  explicit Expressions(unsigned seed) : random_(seed) {
    for (unsigned number = 0; number < 2; ++number) {
      const Bits input = flow_.read({Input::Kind::value, input_bits, {number}});
      pool_.push_back({input, tabulate(input)});
    }
  }

  Expression next() {
    const unsigned width = 4 + 4 * (random_() % 2);
    const Expression a = operand(width);
    const Expression b = operand(width);
    const auto op = static_cast<Op>(static_cast<unsigned>(Op::add) + random_() % 23);
    if (op == Op::select || op == Op::dsp_multiply) {
      const Op test = random_() % 2 ? Op::less_signed : Op::less_unsigned;
      const Expression condition = apply(test, 1, {random_() % 4 ? a : operand(width), b});
      const Expression first = random_() % 4 ? a : apply(Op::add, width, {a, b});
      return keep(random_() % 2 ? apply(Op::select, width, {condition, first, b})
                                : apply(Op::select, width, {condition, b, first}));
    }
    if (op == Op::table) return keep(apply(Op::concat, 2 * width, {a, b}));
    return keep(apply(op, op >= Op::equal && op <= Op::less_signed ? 1 : width, {a, b}));
  }

  std::string hash(Bits node) {
    flow_.stores = {{{}, node, node->graph->constant(1, 1)}};
    return hash_of(flow_);
  }

 private:
  Expression keep(Expression expression) { return pool_.emplace_back(std::move(expression)); }

  Expression constant(unsigned width, int64_t value) {
    const Bits node = flow_.graph().constant(width, value);
    return {node, Column(rows, node->value())};
  }

  Expression operand(unsigned width) {
    if (random_() % 4 == 0) return constant(width, random_() % 2 ? random_() % 6 - 1 : random_());
    const Expression& any = pool_[random_() % pool_.size()];
    const unsigned has = any.node->width;
    if (has > width) return apply(Op::slice, width, {any}, random_() % 2 ? 0 : random_() % (has - width + 1));
    if (has == width) return any;
    return random_() % 2 ? apply(Op::sign_extend, width, {any})
                         : apply(Op::concat, width, {any, constant(width - has, 0)});
  }

  Expression apply(Op op, unsigned width, const std::vector<Expression>& operands, unsigned parameter = 0) {
    const Node asked{&flow_.graph(), op, width, parameter, {}, llvm::ConstantRange::getFull(width)};
    Column truth;
    for (unsigned row = 0; row < rows; ++row) {
      llvm::SmallVector<llvm::APInt> in;
      for (const Expression& each : operands) in.push_back(each.truth[row]);
      truth.push_back(evaluate(asked, in));
    }
    llvm::SmallVector<Bits> in;
    for (const Expression& each : operands) in.push_back(each.node);
    return {op == Op::select ? choose(in[0], in[1], in[2]) : flow_.graph().make(op, width, in, parameter),
            truth};
  }

  std::mt19937_64 random_;
  Dataflow flow_{{}};
  std::vector<Expression> pool_;
};

TEST(GraphTest, EveryFormOfAnExpressionHasItsTruthTable) {
  const char* setting = std::getenv("TANDEM_TEST_SAMPLES");
  const int seeds = (setting ? std::stoi(setting) : 10000) / 25;
  std::map<std::string, Column> by_hash;
  int matches = 0;
  for (int seed = 0; seed < seeds && !HasFailure(); ++seed) {
    Expressions expressions(seed);
    for (int step = 0; step < 10; ++step) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
      const auto [node, truth] = expressions.next();
      ASSERT_TRUE(tabulate(node) == truth);
      ASSERT_TRUE(tabulate(expand({node}, [](Bits input) { return input; }).front()) == truth);
      const auto [entry, is_new] = by_hash.emplace(expressions.hash(node), truth);
      ASSERT_TRUE(entry->second == truth);
      matches += !is_new && !node->is_constant();
    }
  }
  EXPECT_GT(matches, seeds);
}

}  // namespace
}  // namespace tandem::rtl
