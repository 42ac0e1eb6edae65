// One GPU, and the context through which this process uses it.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "core/fork.hpp"
#include "devices/cuda/library.hpp"

namespace tandem::cuda {

// Lives as long as the process.
class Gpu {
 public:
  // Fails with CL_DEVICE_NOT_FOUND.
  explicit Gpu(unsigned ordinal);

  std::string name() const;
  size_t memory_bytes() const;
  unsigned attribute(Attribute which) const;

  unsigned capability() const { return capability_; }
  // The last of ptx::architectures that it runs.
  unsigned architecture() const;
  unsigned multiprocessors() const { return multiprocessors_; }
  // That it can hold at once.
  size_t threads() const { return threads_; }

  // NVIDIA's driver does not work in a forked child.
  bool is_usable() const { return generation_ == fork_generation(); }
  void require_usable() const;

  // For a destructor, which must neither fail nor touch what belongs to the parent of a fork.
  template <class Handle>
  void destroy(Result (*function)(Handle), Handle handle) {
    if (!handle || !is_usable() || api().push_context(context_) != Result::success) return;
    function(handle);
    ContextHandle ours = nullptr;
    api().pop_context(&ours);
  }

 private:
  friend class Current;

  const unsigned generation_ = fork_generation();
  int device_ = 0;
  unsigned capability_ = 0;
  unsigned multiprocessors_ = 0;
  size_t threads_ = 0;
  std::once_flag opened_;
  ContextHandle context_ = nullptr;
};

// Calls from this thread go to the GPU while one lives. The application may use CUDA itself, so afterwards
// the thread has its own context again. The first one makes the context, which takes a while.
class Current {
 public:
  explicit Current(Gpu& gpu);
  ~Current();
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;

 private:
  const Gpu* outer_;
  bool is_pushed_ = false;
};

template <class Handle, Result (*Library::*Destroy)(Handle)>
struct Destroyer {
  Gpu* gpu = nullptr;
  void operator()(Handle handle) const { gpu->destroy(api().*Destroy, handle); }
};

template <class Handle, Result (*Library::*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;

using OwnedStream = Owned<StreamHandle, &Library::destroy_stream>;
using OwnedEvent = Owned<EventHandle, &Library::destroy_event>;
using OwnedModule = Owned<ModuleHandle, &Library::unload_module>;
using OwnedGraph = Owned<GraphHandle, &Library::destroy_graph>;
using OwnedReplay = Owned<ReplayHandle, &Library::destroy_replay>;
using HostBlock = Owned<std::byte*, &Library::free_host>;

// These need the GPU to be current.
OwnedStream make_stream(Gpu& gpu);
OwnedEvent make_event(Gpu& gpu, bool with_time);
// Pinned, and at the same address for kernels.
HostBlock make_host_block(Gpu& gpu, size_t bytes);
// Returns when the bytes have arrived.
void upload(Gpu& gpu, std::byte* to, const void* from, size_t bytes);

}  // namespace tandem::cuda
