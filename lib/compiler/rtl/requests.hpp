// What a driver can ask of the back end `xillybus`. It refuses a kernel that cannot become logic, with the
// source line and the reason.
#pragma once

#include "binary/kernel_fields.hpp"
#include "binary/logic.hpp"

namespace tandem {

inline void fields(Archive& archive, CellCounts& cells) {
  archive(cells.luts, cells.flip_flops, cells.dsps, cells.half_block_rams);
}

namespace rtl {

// Gives a hash of each version that can describe the kernel, with spaces between. Kernels that share one
// compute the same.
struct HashRequest {
  static constexpr const char* name = "xillybus.hash";
  using Reply = std::string;

  KernelInfo kernel;
};

struct PipelineRequest {
  static constexpr const char* name = "xillybus.pipeline";
  using Reply = LogicPipeline;

  KernelInfo kernel;
  std::string module_name;  // in Verilog
  CellCounts room;          // that an engine may grow into
  CellCounts device;        // all that the design may take; zeros for no limit
  uint32_t lanes = 0;       // of an engine; zero leaves them, and the unrolling of loops, to the compiler
  uint32_t local_argument_bytes = logic_local_bytes;
};

inline void fields(Archive& archive, HashRequest& request) { archive(request.kernel); }

inline void fields(Archive& archive, PipelineRequest& request) {
  archive(request.kernel, request.module_name, request.room, request.device, request.lanes,
          request.local_argument_bytes);
}

}  // namespace rtl

inline void fields(Archive& archive, LogicShift& shift) { archive(shift.argument, shift.scale); }

inline void fields(Archive& archive, LogicStream& stream) {
  archive(stream.argument, stream.offset, stream.stride, stream.span, stream.from_launch, stream.shift);
}

inline void fields(Archive& archive, LogicField& field) {
  archive.choice(field.kind, LogicField::Kind::groups);
  archive(field.argument, field.offset, field.bytes, field.at, field.shift);
}

inline void fields(Archive& archive, LogicPorts& ports) {
  archive(ports.inputs, ports.outputs, ports.scalars, ports.results, ports.input_bytes, ports.output_bytes,
          ports.scalar_words, ports.result_words);
}

inline void fields(Archive& archive, EngineArgument& argument) {
  archive(argument.at, argument.frames, argument.pages, argument.is_written);
}

inline void fields(Archive& archive, LogicEngine& engine) {
  archive.choice(engine.groups, EngineGroups::cooperation);
  archive(engine.lanes, engine.seats, engine.slots, engine.arguments, engine.report,
          engine.local_argument_bytes, engine.id_limit, engine.lane_dimension);
}

inline void fields(Archive& archive, LogicPipeline& pipeline) {
  archive(pipeline.source_line, pipeline.hash, pipeline.verilog, pipeline.ports, pipeline.may_overlap,
          pipeline.stages, pipeline.longest_stage_ns, pipeline.estimate, pipeline.engine);
}

}  // namespace tandem
