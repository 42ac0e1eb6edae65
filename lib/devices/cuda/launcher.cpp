#include "devices/cuda/launcher.hpp"

#include <utility>

namespace tandem::cuda {
namespace {

// Making a graph costs what about so many replays save.
constexpr unsigned repeats_for_graph = 24;

}  // namespace

void launch_once(const KernelCall& call, StreamHandle stream) {
  const auto& [grid, block, shared_bytes] = call.shape;
  check(api().launch(call.function, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared_bytes,
                     stream, call.parameters, nullptr),
        "launch the kernel");
}

// A new shape costs a graph more than a launch, so it gets one only when it comes twice in a row.
void Launcher::launch(Gpu& gpu, const KernelCall& call, StreamHandle stream) {
  Habit& habit = habit_in(stream);
  const bool is_repeat = std::exchange(habit.last, call.shape) == call.shape;
  const bool replays = habit.replay
                           ? is_repeat || call.shape == habit.replayed
                           : is_repeat && ++habit.repeats == repeats_for_graph && habit.make_graph(gpu, call);
  if (!replays) return launch_once(call, stream);
  habit.replayed = call.shape;
  check(api().update_node(habit.replay.get(), habit.node, &call), "launch the kernel");
  check(api().replay(habit.replay.get(), stream), "launch the kernel");
}

Launcher::Habit& Launcher::habit_in(StreamHandle stream) {
  const std::lock_guard lock(mutex_);
  return habits_[stream];
}

bool Launcher::Habit::make_graph(Gpu& gpu, const KernelCall& call) {
  GraphHandle empty = nullptr;
  if (api().create_graph(&empty, 0) != Result::success) return false;
  graph = {empty, {&gpu}};
  ReplayHandle ready = nullptr;
  if (api().add_node(&node, graph.get(), nullptr, 0, &call) != Result::success ||
      api().instantiate(&ready, graph.get(), 0) != Result::success)
    return false;
  replay = {ready, {&gpu}};
  return true;
}

}  // namespace tandem::cuda
