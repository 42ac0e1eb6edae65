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
#include "compiler/rtl/lower/values.hpp"
#include "compiler/rtl/pipeline/expand.hpp"
#include "compiler/rtl/pipeline/merged_area.hpp"
#include "compiler/rtl/pipeline/ports.hpp"
#include "compiler/rtl/pipeline/verilog.hpp"
#include "compiler/rtl/source_hash.hpp"

namespace tandem::rtl {
namespace {

// Below this, an engine's memories alone would cost more than sharing could save.
constexpr uint64_t luts_worth_sharing = 4000;
constexpr double least_saving = 1.5;  // for which a pipeline's quicker start is given up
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

bool asks_only_for_linear_id(const llvm::Module& program) {
  return llvm::all_of(program, [](const llvm::Function& function) {
    const std::string name = source_name(function);
    return !function.isDeclaration() || !name.starts_with("get_") || name == "get_global_linear_id";
  });
}

// With the one for its rows, if they are all alike or can be joined.
std::string dataflow_hashes(const Dataflow& flow, const llvm::Module& program) {
  std::string hash = hash_of(flow);
  if (flow.asks_beyond_row && !asks_only_for_linear_id(program)) return hash;
  return hash + " " + std::string(flow.asks_beyond_row ? hash_of_joined_rows : hash_of_equal_rows) +
         hash.substr(hash.find(':') + 1);
}

bool takes_any_range(const LogicPipeline& pipeline) { return llvm::is_contained(pipeline.hash, ' '); }

LogicPipeline make_pipeline(llvm::Module& module, const llvm::Module& program,
                            const PipelineRequest& request) {
  Dataflow flow = lower_kernel(module, request.kernel);
  LogicPipeline logic{.source_line = flow.origins[0].text(),
                      .hash = dataflow_hashes(flow, program),
                      .may_overlap = flow.may_overlap};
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
  logic.estimate = merged_area(schedule);
  for (const Reduction& reduction : flow.reductions)
    logic.estimate.add({reduction.op == Op::add ? 3U : 2U, 1}, reduction.value->width);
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

// The kernel and what it calls, without the kernel library.
std::unique_ptr<llvm::Module> as_written(llvm::LLVMContext& context, const Module& program,
                                         const KernelInfo& kernel) {
  std::unique_ptr<llvm::Module> module = compiler::open_bitcode(context, program.bitcode);
  compiler::keep_only(*module, compiler::reachable_from({module->getFunction(kernel.name)}));
  return module;
}

// With all the copies that it takes to fill the link.
uint64_t luts_at_full_rate(const LogicPipeline& pipeline) {
  return pipeline.estimate.luts / std::clamp(clocks_per_item(pipeline.ports), 1 / link_bytes, 1.0);
}

}  // namespace

std::string logic_hash(llvm::LLVMContext& context, const Module& program, const KernelInfo& kernel) {
  const std::unique_ptr<llvm::Module> module = compiler::prepare_kernel(context, program, kernel.name);
  const std::unique_ptr<llvm::Module> source = as_written(context, program, kernel);
  refuse_obstacles(*module, *source, kernel);
  const auto of_dataflow =
      unless_refused([&] { return dataflow_hashes(lower_kernel(*module, kernel), *source) + " "; });
  return of_dataflow.value_or("") + source_hash(*source->getFunction(kernel.name), kernel);
}

LogicPipeline generate_logic(llvm::LLVMContext& context, const Module& program,
                             const PipelineRequest& request) {
  const KernelInfo& kernel = request.kernel;
  const auto prepare = [&] { return compiler::prepare_kernel(context, program, kernel.name); };
  const std::unique_ptr<llvm::Module> module = prepare();
  const std::unique_ptr<llvm::Module> source = as_written(context, program, kernel);
  refuse_obstacles(*module, *source, kernel);
  std::optional<LogicPipeline> pipeline =
      unless_refused([&] { return make_pipeline(*prepare(), *source, request); });
  const bool may_be_pipeline =
      pipeline && takes_any_range(*pipeline) && request.lanes == 0 && !keeps_loops_by_pragma(*module);
  const bool fits = pipeline && (request.device.luts == 0 || is_within(pipeline->estimate, request.device));
  if (may_be_pipeline && fits && luts_at_full_rate(*pipeline) < luts_worth_sharing) return *pipeline;

  llvm::Function& function = *module->getFunction(kernel.name);
  try {
    simplify_for_engine(function, kernel);
    const Survey survey(function, kernel, request.local_argument_bytes);
    FloatModules floats(request.module_name);
    const std::unique_ptr<Engine> engine = choose_engine(survey, floats, request.room, request.lanes);
    if (may_be_pipeline && fits &&
        (least_saving * engine->cells.luts > luts_at_full_rate(*pipeline) ||
         engine->clocks_per_item > clocks_per_item(pipeline->ports))) {
      return *pipeline;
    }
    LogicPipeline logic = describe_engine(*engine, request.module_name);
    logic.hash =
        (pipeline ? pipeline->hash + " " : "") + source_hash(*source->getFunction(kernel.name), kernel);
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
