#include "compiler/rtl/backend.hpp"

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/hash.hpp"
#include "compiler/rtl/lower/lower.hpp"
#include "compiler/rtl/pipeline/expand.hpp"
#include "compiler/rtl/pipeline/ports.hpp"
#include "compiler/rtl/pipeline/verilog.hpp"

namespace tandem::rtl {
namespace {

void expand_to_cells(Dataflow& flow) {
  flow.replace_outputs(expand(flow.outputs(), [&](Bits input) {
    if (flow.input_of(input).kind != Input::Kind::global_id) return input;
    return flow.read({Input::Kind::index, id_bits}) + flow.read({Input::Kind::global_offset, id_bits});
  }));
}

CellCounts area_of_totals(const Dataflow& flow) {
  CellCounts area;
  for (const Reduction& reduction : flow.reductions) area.add({2, 1}, reduction.value->width);
  return area;
}

}  // namespace

std::string logic_hash(llvm::Module& module, const KernelInfo& kernel) {
  const Dataflow flow = lower_kernel(module, kernel);
  try {
    return hash_of(flow);
  } catch (const Refusal& refusal) {
    flow.refuse(refusal.what());
  }
}

LogicPipeline generate_logic(llvm::Module& module, const KernelInfo& kernel, const std::string& module_name) {
  Dataflow flow = lower_kernel(module, kernel);
  try {
    LogicPipeline logic{
        .source_line = flow.origins[0].text(), .hash = hash_of(flow), .may_overlap = flow.may_overlap};
    expand_to_cells(flow);
    logic.ports = lay_out_ports(flow);
    const Schedule schedule(flow);
    logic.verilog = print_verilog(module_name, flow, schedule, logic.ports);
    logic.stages = schedule.stages();
    logic.longest_stage_ns = (schedule.longest_stage() + register_delay) / 1000.0;
    logic.estimate = schedule.area();
    logic.estimate.add(area_of_totals(flow));
    return logic;
  } catch (const Refusal& refusal) {
    flow.refuse(refusal.what());
  }
}

}  // namespace tandem::rtl
