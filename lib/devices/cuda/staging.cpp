#include "devices/cuda/staging.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <future>

#include "core/error.hpp"
#include "core/platform.hpp"
#include "core/thread.hpp"
#include "devices/cuda/processors.hpp"

namespace tandem::cuda {
namespace {

constexpr size_t buffer_bytes = size_t{2} << 20;
constexpr size_t most_threads = 12;

struct Piece {
  size_t offset = 0;
  size_t bytes = 0;  // zero when none is left
};

// A word that the GPU writes to pinned memory tells of the stream's end sooner than NVIDIA's driver does.
void await_briefly(StreamHandle stream, std::byte* word) {
  constexpr cl_ulong patience = 50'000;  // in nanoseconds
  const std::atomic_ref has_ended(*reinterpret_cast<uint32_t*>(word));
  has_ended = 0;
  check(api().write_word(stream, word, 1, 0), "copy");
  for (const cl_ulong start = now(); !has_ended;) {
    if (now() - start > patience) return check(api().await_stream(stream), "copy");
  }
}

}  // namespace

struct Staging::Job {
  Piece next_piece() {
    const size_t offset = taken.fetch_add(piece_bytes, std::memory_order_relaxed);
    return offset < bytes ? Piece{offset, std::min(piece_bytes, bytes - offset)} : Piece{};
  }

  std::byte* to;
  const std::byte* from;
  size_t bytes;
  bool to_device;
  // The bus idles while the first pieces are filled or the last are emptied.
  size_t piece_bytes = std::clamp(std::bit_floor(bytes / 64), buffer_bytes / 8, buffer_bytes);
  std::atomic<size_t> taken{0};
};

// The thread copies one of the two buffers while the bus has the other.
class Staging::Lane {
 public:
  explicit Lane(Gpu& gpu)
      : stream_(make_stream(gpu)),
        buffers_(make_host_block(gpu, 2 * buffer_bytes)),
        moved_{make_event(gpu, false), make_event(gpu, false)} {}

  void write(Job& job) {
    size_t turn = 0;
    for (Piece piece = job.next_piece(); piece.bytes; piece = job.next_piece(), turn ^= 1) {
      await(turn);
      std::memcpy(buffer(turn), job.from + piece.offset, piece.bytes);
      move(turn, job.to + piece.offset, buffer(turn), piece.bytes);
    }
    check(api().await_stream(stream_.get()), "copy");
  }

  void read(Job& job) {
    Piece arriving;
    size_t turn = 0;
    do {
      const Piece piece = job.next_piece();
      if (piece.bytes) move(turn, buffer(turn), job.from + piece.offset, piece.bytes);
      turn ^= 1;
      await(turn);
      std::memcpy(job.to + arriving.offset, buffer(turn), arriving.bytes);
      arriving = piece;
    } while (arriving.bytes);
  }

 private:
  std::byte* buffer(size_t turn) const { return buffers_.get() + turn * buffer_bytes; }
  void await(size_t turn) const { check(api().await_event(moved_[turn].get()), "copy"); }

  void move(size_t turn, std::byte* to, const std::byte* from, size_t bytes) const {
    check(api().copy(to, from, bytes, stream_.get()), "copy");
    check(api().record_event(moved_[turn].get(), stream_.get()), "copy");
  }

  OwnedStream stream_;
  HostBlock buffers_;
  std::array<OwnedEvent, 2> moved_;
};

Staging::Staging(Gpu& gpu) : gpu_(gpu) {}
Staging::~Staging() = default;

template <class Owner>
Owner Staging::take_idle(std::vector<Owner>& idle) {
  const std::lock_guard lock(mutex_);
  if (idle.empty()) return {};
  Owner taken = std::move(idle.back());
  idle.pop_back();
  return taken;
}

void Staging::read_small(std::byte* to, const std::byte* from, size_t bytes, StreamHandle stream) {
  HostBlock block = take_idle(idle_blocks_);
  if (!block) block = make_host_block(gpu_, small_read_bytes + sizeof(uint32_t));
  check(api().copy(block.get(), from, bytes, stream), "copy");
  await_briefly(stream, block.get() + small_read_bytes);
  std::memcpy(to, block.get(), bytes);
  const std::lock_guard lock(mutex_);
  idle_blocks_.push_back(std::move(block));
}

void Staging::work_on(Job& job) {
  const Current current(gpu_);
  std::unique_ptr<Lane> lane = take_idle(idle_lanes_);
  if (!lane) lane = std::make_unique<Lane>(gpu_);
  job.to_device ? lane->write(job) : lane->read(job);
  const std::lock_guard lock(mutex_);
  idle_lanes_.push_back(std::move(lane));
}

void Staging::copy(std::byte* to, const std::byte* from, size_t bytes, bool to_device) {
  Job job{to, from, bytes, to_device};
  const size_t threads =
      std::clamp<size_t>(bytes / (2 * buffer_bytes), 1, std::min(most_threads, allowed_processors()));
  std::packaged_task<void()> own([&] { work_on(job); });
  std::vector<std::future<void>> shares;
  shares.reserve(threads);
  shares.push_back(own.get_future());
  try {
    while (shares.size() < threads) {
      const auto share = std::make_shared<std::packaged_task<void()>>([&] { work_on(job); });
      std::future<void> outcome = share->get_future();
      start_thread("tandem-stage", [share] { (*share)(); });
      shares.push_back(std::move(outcome));
    }
  } catch (const std::exception&) {
    report_current_exception("a copy goes on with fewer threads");
  }
  own();
  for (const std::future<void>& share : shares) share.wait();
  for (std::future<void>& share : shares) share.get();
}

}  // namespace tandem::cuda
