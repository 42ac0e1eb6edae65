// A launch through users' own logic. The files are opened for each, so the logic starts from its reset.
#include <algorithm>
#include <numeric>

#include "devices/xillybus/launch.hpp"
#include "devices/xillybus/transfers.hpp"

namespace tandem::xillybus {
namespace {

constexpr size_t piece_bytes = size_t{32} << 10;

// Returns whether the files are simulated.
bool stream_through(const Parameters& parameters, const LogicKernel& kernel, std::span<const std::byte> in,
                    std::span<std::byte> out) {
  const PlainLogic& logic = *kernel.plain;
  const size_t in_stride = kernel.inputs[0].stride;
  const size_t out_stride = kernel.outputs[0].stride;

  // Bytes short of a word never move, so items of zeros are added until both directions have whole words.
  const size_t multiple = logic.word_bytes / std::gcd(logic.word_bytes, std::gcd(in_stride, out_stride));
  const size_t extra_items = (multiple - in.size() / in_stride % multiple) % multiple;

  Link link({parameters.path(logic.write_file), parameters.path(logic.read_file), parameters.timeout});
  link.send([&](Bytes& bytes) {
    const auto piece = in.first(std::min(in.size(), piece_bytes));
    in = in.subspan(piece.size());
    bytes.insert(bytes.end(), piece.begin(), piece.end());
    if (in.empty()) bytes.resize(bytes.size() + extra_items * in_stride);
    return !in.empty();
  });
  Bytes extra(extra_items * out_stride);
  link.receive(out);
  link.receive(extra);
  link.finish();
  return link.simulated();
}

// The stream's bytes on the host: in the buffer itself, or else in `staging`.
std::span<std::byte> host_bytes(const StreamLayout& layout, const Launch& launch, Bytes& staging) {
  const Span& buffer = launch.arguments[layout.argument].memory;
  const uint64_t start = stream_start(layout, launch);
  const uint64_t bytes = stream_bytes(layout, launch.range);
  if (!buffer.storage) return {buffer.host + start, static_cast<size_t>(bytes)};
  staging.resize(bytes);
  return staging;
}

}  // namespace

bool test_plain(const Parameters& parameters, const LogicKernel& kernel) {
  const PlainLogic& logic = *kernel.plain;
  Bytes answer(logic.test_output.size());
  const bool simulated = stream_through(parameters, kernel, logic.test_input, answer);
  if (answer != logic.test_output) {
    throw Glitch("the logic behind " + parameters.path(logic.write_file) + " fails the manifest's test of " +
                 kernel.info.name + ": load the bitstream that the manifest describes");
  }
  return simulated;
}

void run_plain(Shell* shell, const Parameters& parameters, const LogicKernel& kernel, const Launch& launch) {
  Bytes staged_in;
  Bytes staged_out;
  const auto in = host_bytes(kernel.inputs[0], launch, staged_in);
  const auto out = host_bytes(kernel.outputs[0], launch, staged_out);
  fetch(shell, launch.arguments[0].memory, stream_start(kernel.inputs[0], launch), staged_in);
  if (!kernel.plain->test_input.empty()) test_plain(parameters, kernel);
  stream_through(parameters, kernel, in, out);
  store(shell, launch.arguments[1].memory, stream_start(kernel.outputs[0], launch), staged_out);
}

}  // namespace tandem::xillybus
