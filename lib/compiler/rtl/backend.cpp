#include "compiler/rtl/backend.hpp"

#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/prepare.hpp"
#include "compiler/rtl/engine/engine.hpp"
#include "compiler/rtl/engine/simplify.hpp"
#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/hash.hpp"
#include "compiler/rtl/lower/lower.hpp"
#include "compiler/rtl/lower/origins.hpp"
#include "compiler/rtl/pipeline/expand.hpp"
#include "compiler/rtl/pipeline/ports.hpp"
#include "compiler/rtl/pipeline/verilog.hpp"
#include "compiler/rtl/source_hash.hpp"

namespace tandem::rtl {
namespace {

// Below this, an engine's memories alone would cost more than sharing could save.
constexpr uint64_t luts_worth_sharing = 8000;
constexpr double link_bytes = 4;

// Gives none where `make` refuses the kernel.
template <class Make>
auto unless_refused(Make make) -> std::optional<decltype(make())> {
  try {
    return make();
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

LogicPipeline make_pipeline(llvm::Module& module, const PipelineRequest& request) {
  Dataflow flow = lower_kernel(module, request.kernel);
  LogicPipeline logic{
      .source_line = flow.origins[0].text(), .hash = hash_of(flow), .may_overlap = flow.may_overlap};
  flow.replace_outputs(expand(flow.outputs(), [&](Bits input) {
    if (flow.input_of(input).kind != Input::Kind::global_id) return input;
    return flow.read({Input::Kind::index, id_bits}) + flow.read({Input::Kind::global_offset, id_bits});
  }));
  logic.ports = lay_out_ports(flow);
  const Schedule schedule(
      {.outputs = flow.outputs(), .is_steady = [&](Bits input) { return flow.input_of(input).is_steady(); }});
  logic.verilog = print_verilog(request.module_name, flow, schedule, logic.ports);
  logic.stages = schedule.stages();
  logic.longest_stage_ns = (schedule.longest_stage() + register_delay) / 1000.0;
  logic.estimate = schedule.area();
  for (const Reduction& reduction : flow.reductions) logic.estimate.add({2, 1}, reduction.value->width);
  return logic;
}

double clocks_per_item(const LogicPorts& ports) {
  double most = ports.results.empty() ? 0 : link_bytes;
  for (const auto* streams : {&ports.inputs, &ports.outputs}) {
    double bytes = 0;
    for (const LogicStream& stream : *streams) bytes += stream.stride;
    most = std::max(most, bytes);
  }
  return most / link_bytes;
}

std::string structure_hash(llvm::LLVMContext& context, const Module& program, const KernelInfo& kernel) {
  const std::unique_ptr<llvm::Module> module = compiler::open_bitcode(context, program.bitcode);
  llvm::Function* function = module->getFunction(kernel.name);
  compiler::keep_only(*module, compiler::reachable_from({function}));
  return source_hash(*function, kernel);
}

}  // namespace

std::string logic_hash(llvm::LLVMContext& context, const Module& program, const KernelInfo& kernel) {
  const std::unique_ptr<llvm::Module> module = compiler::prepare_kernel(context, program, kernel.name);
  refuse_obstacles(*module, kernel);
  const auto of_dataflow = unless_refused([&] { return hash_of(lower_kernel(*module, kernel)) + " "; });
  return of_dataflow.value_or("") + structure_hash(context, program, kernel);
}

LogicPipeline generate_logic(llvm::LLVMContext& context, const Module& program,
                             const PipelineRequest& request) {
  const KernelInfo& kernel = request.kernel;
  const auto prepare = [&] { return compiler::prepare_kernel(context, program, kernel.name); };
  const std::unique_ptr<llvm::Module> module = prepare();
  refuse_obstacles(*module, kernel);
  std::optional<LogicPipeline> pipeline = unless_refused([&] { return make_pipeline(*prepare(), request); });
  const bool may_be_pipeline = pipeline && request.lanes == 0 && !keeps_loops_by_pragma(*module);
  const bool fits = pipeline && (request.device.luts == 0 || is_within(pipeline->estimate, request.device));
  if (may_be_pipeline && fits && pipeline->estimate.luts < luts_worth_sharing) return *pipeline;

  llvm::Function& function = *module->getFunction(kernel.name);
  try {
    simplify_for_engine(function, kernel);
    const Survey survey(function, kernel);
    FloatModules floats(request.module_name);
    const std::unique_ptr<Engine> engine = choose_engine(survey, floats, request.room, request.lanes);
    if (may_be_pipeline && fits &&
        (2 * engine->cells.luts > pipeline->estimate.luts ||
         engine->clocks_per_item > clocks_per_item(pipeline->ports))) {
      return *pipeline;
    }
    LogicPipeline logic = describe_engine(*engine, request.module_name);
    logic.hash = (pipeline ? pipeline->hash + " " : "") + structure_hash(context, program, kernel);
    return logic;
  } catch (const Obstacles&) {
    if (pipeline) return *pipeline;
    throw;
  } catch (const Refusal& refusal) {
    if (pipeline) return *pipeline;
    throw Refusal(line_of(function), kernel.name, refusal.what());
  }
}

}  // namespace tandem::rtl
