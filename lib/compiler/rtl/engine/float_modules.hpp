// Float operations as Verilog modules, so that each kind is built and synthesised once however many lanes use
// it.
#pragma once

#include <map>

#include "binary/logic.hpp"
#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// Its ports are clk, advance, input0 and so on, and result.
struct FloatModule {
  Op op;
  std::string name;
  std::string verilog;
  std::vector<unsigned> operands;  // those that it takes: no constant, and none twice
  UnitTiming timing;
  CellCounts cells;
};

class FloatModules {
 public:
  explicit FloatModules(std::string kernel_module) : kernel_module_(std::move(kernel_module)) {}

  static bool is_float(Op op) { return op >= Op::float_add; }
  // It costs several times what it takes to share it.
  static bool is_large(Op op) { return op >= Op::float_add && op <= Op::float_root; }
  const FloatModule& of(const Node& operation);
  const FloatModule& for_any_operands(const Node& operation);

 private:
  std::string kernel_module_;
  std::map<std::string, FloatModule> modules_;
};

}  // namespace tandem::rtl
