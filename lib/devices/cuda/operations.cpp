#include "devices/cuda/operations.hpp"

#include <algorithm>

#include "devices/cuda/launch.hpp"
#include "devices/cuda/memory.hpp"
#include "devices/cuda/transfers.hpp"

namespace tandem::cuda {
namespace {

// Calls the function with the copy, the fill or the launch.
template <class Function>
auto with_single(const Command& command, Function function) {
  if (const auto* copy = std::get_if<Copy>(&command)) return function(*copy);
  if (const auto* fill = std::get_if<Fill>(&command)) return function(*fill);
  return function(std::get<Launch>(command));
}

bool is_direct_single(const Command& command) {
  return with_single(command, [](const auto& single) { return is_direct(single); });
}

void submit_single(const Command& command, StreamHandle stream) {
  with_single(command, [&](const auto& single) { submit(single, stream); });
}

// A command buffer as one of CUDA's graphs, which holds for as long as its buffers stay where they are.
class Graph final : public Plan {
 public:
  Graph(Gpu& gpu, Sequence& sequence) {
    addresses_.reserve(sequence.memory.size());
    for (const Span& span : sequence.memory) addresses_.push_back(address_of(span));
    place_steps(sequence);
    if (std::ranges::all_of(sequence.steps, [](const auto& step) { return is_direct_single(step->command); }))
      capture(gpu, sequence);
  }

  bool holds_for(const Sequence& sequence) const {
    return std::ranges::equal(addresses_, sequence.memory, {}, {}, address_of);
  }

  // Null if some step needs the host.
  ReplayHandle replay() const { return replay_.get(); }

 private:
  void capture(Gpu& gpu, const Sequence& sequence) {
    const OwnedStream stream = make_stream(gpu);
    check(api().begin_capture(stream.get(), relaxed_capture), "record commands");
    std::exception_ptr failure;
    try {
      for (const std::shared_ptr<Step>& step : sequence.steps) submit_single(step->command, stream.get());
    } catch (...) {
      failure = std::current_exception();
    }
    GraphHandle handle = nullptr;
    const Result ended = api().end_capture(stream.get(), &handle);
    const OwnedGraph graph(handle, {&gpu});
    if (failure) std::rethrow_exception(failure);
    check(ended, "record commands");
    ReplayHandle replay = nullptr;
    check(api().instantiate(&replay, handle, 0), "make a graph");
    replay_ = {replay, {&gpu}};
  }

  std::vector<const std::byte*> addresses_;
  OwnedReplay replay_;
};

ReplayHandle replay_of(Gpu& gpu, Sequence& sequence) {
  if (!sequence.plan || !static_cast<Graph&>(*sequence.plan).holds_for(sequence))
    sequence.plan = std::make_unique<Graph>(gpu, sequence);
  return static_cast<Graph&>(*sequence.plan).replay();
}

}  // namespace

bool Operations::try_submit(Command& command, StreamHandle stream) {
  if (auto* sequence = std::get_if<Sequence>(&command)) {
    if (sequence->steps.empty()) return true;
    ReplayHandle replay = replay_of(gpu_, *sequence);
    if (replay) check(api().replay(replay, stream), "replay the commands");
    return replay != nullptr;
  }
  const auto* copy = std::get_if<Copy>(&command);
  if (!(copy && is_small_write(*copy)) && !is_direct_single(command)) return false;
  const auto* launch = std::get_if<Launch>(&command);
  launch ? submit_in_queue(gpu_, *launch, stream) : submit_single(command, stream);
  return true;
}

void Operations::run_hosted(Command& command, StreamHandle stream) {
  if (const auto* copy = std::get_if<Copy>(&command)) return cuda::run_hosted(staging_, *copy, stream);
  if (const auto* fill = std::get_if<Fill>(&command)) return cuda::run_hosted(*fill, stream);
  if (const auto* launch = std::get_if<Launch>(&command)) return cuda::run_hosted(gpu_, *launch, stream);
  auto& sequence = std::get<Sequence>(command);
  place_steps(sequence);
  for (const std::shared_ptr<Step>& step : sequence.steps) {
    if (!try_submit(step->command, stream)) run_hosted(step->command, stream);
  }
  check(api().await_stream(stream), "replay the commands");
}

}  // namespace tandem::cuda
