// Starts the grids of one function. NVIDIA's driver starts a graph of one node, with new parameters, some
// microseconds sooner than a kernel, so a function that keeps its shape gets such a graph.
#pragma once

#include <map>

#include "devices/cuda/gpu.hpp"

namespace tandem::cuda {

// Both need the GPU to be current.
void launch_once(const KernelCall& call, StreamHandle stream);

class Launcher {
 public:
  // The stream outlives the launcher, records no graph, and is used by one thread at a time.
  void launch(Gpu& gpu, const KernelCall& call, StreamHandle stream);

 private:
  // One for each stream, since the replays of a graph wait for each other.
  struct Habit {
    // False if there is no room for it.
    bool make_graph(Gpu& gpu, const KernelCall& call);

    KernelCall::Shape last{};
    unsigned repeats = 0;
    OwnedGraph graph;
    NodeHandle node = nullptr;
    OwnedReplay replay;
    KernelCall::Shape replayed{};
  };

  Habit& habit_in(StreamHandle stream);

  std::mutex mutex_;
  std::map<StreamHandle, Habit> habits_;
};

}  // namespace tandem::cuda
