#include "compiler/rtl/engine/float_modules.hpp"

#include "compiler/rtl/pipeline/expand.hpp"
#include "compiler/rtl/pipeline/stages.hpp"

namespace tandem::rtl {

const FloatModule& FloatModules::for_any_operands(const Node& operation) {
  Graph graph;
  llvm::SmallVector<Bits, 3> operands;
  for (Bits operand : operation.operands) operands.push_back(graph.input(operands.size(), operand->width));
  return of(*graph.make(operation.op, operation.width, operands, operation.parameter));
}

const FloatModule& FloatModules::of(const Node& operation) {
  std::string key = std::string(name_of(operation.op)) + " " + std::to_string(operation.width) + " " +
                    std::to_string(operation.parameter);
  for (Bits operand : operation.operands) {
    const size_t first = llvm::find(operation.operands, operand) - operation.operands.begin();
    key += operand->is_constant() ? " =" + std::to_string(operand->value().getZExtValue())
                                  : " " + std::to_string(first) + ":" + std::to_string(operand->width);
  }
  const auto [entry, is_new] = modules_.try_emplace(key);
  FloatModule& module = entry->second;
  if (!is_new) return module;

  Graph graph;
  llvm::SmallVector<Bits, 3> operands;
  std::string ports;
  for (const auto& [index, operand] : llvm::enumerate(operation.operands)) {
    const size_t first = llvm::find(operation.operands, operand) - operation.operands.begin();
    if (operand->is_constant() || first != index) {
      operands.push_back(operand->is_constant() ? graph.constant(operand->value()) : operands[first]);
      continue;
    }
    ports += "  " +
             declare("input wire", {0, operand->width}, "input" + std::to_string(module.operands.size())) +
             ",\n";
    operands.push_back(graph.input(module.operands.size(), operand->width));
    module.operands.push_back(index);
  }
  const Bits result =
      expand({graph.make(operation.op, operation.width, operands, operation.parameter)}, [](Bits input) {
        return input;
      }).front();
  const Schedule schedule(
      {.outputs = {result}, .is_steady = [](Bits) { return false; }, .registers_outputs = false});
  const StagePrinter printer(schedule, "");
  module.op = operation.op;
  module.name =
      "unit" + std::to_string(modules_.size()) + "_" + name_of(operation.op) + "_of_" + kernel_module_;
  module.timing = {static_cast<unsigned>(module.operands.size()), stage_budget, schedule.latency(),
                   schedule.output_delay()};
  module.cells = schedule.area();
  // Synthesis merges most of the small multiplexers and gates that these units are made of.
  const bool has_product = operation.op == Op::float_multiply || operation.op == Op::float_multiply_add;
  module.cells.luts = module.cells.luts * (has_product ? 76 : 86) / 100;
  module.verilog = "module " + module.name + " (\n    input wire clk,\n    input wire advance,\n" + ports +
                   "  " + declare("output wire", {0, operation.width}, "result") + "\n);" +
                   printer.stages({}, "advance") +
                   "  assign result = " + printer.use(result, schedule.latency()) + ";\nendmodule\n";
  return module;
}

}  // namespace tandem::rtl
