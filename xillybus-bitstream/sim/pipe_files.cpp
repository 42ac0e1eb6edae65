// A pipe does not show where one user's bytes end and the next one's begin. So once a pipe is in use, its
// name passes to a fresh one, which nobody listens to until the first is closed.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "device_files.hpp"

namespace tandem::sim {
namespace {

namespace fs = std::filesystem;

constexpr size_t chunk_bytes = size_t{64} << 10;

struct Pipe {
  Stream* stream;
  fs::path path;
  int fd = -1;
  bool closing = false;
  std::vector<uint8_t> held{};  // taken from one side, and not yet given to the other
};

void renew(const fs::path& path) {
  const fs::path fresh = path.string() + ".new";
  fs::remove(fresh);
  if (mkfifo(fresh.c_str(), 0600) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + path.string());
  }
  fs::rename(fresh, path);
}

short events_of(int fd) {
  pollfd source{fd, POLLIN, 0};
  return ::poll(&source, 1, 0) == 1 ? source.revents : 0;
}

class PipeFiles final : public DeviceFiles {
 public:
  PipeFiles(Board& board, const fs::path& folder, const fs::path& manifest)
      : board_(board), manifest_link_(folder / manifest_name) {
    for (Stream& stream : board.streams()) {
      Pipe& pipe = pipes_.emplace_back(Pipe{&stream, folder / stream.file_name});
      renew(pipe.path);
      if (stream.port.to_fpga) listen(pipe);
    }
    fs::remove(manifest_link_);
    if (!manifest.empty()) fs::create_symlink(manifest, manifest_link_);
  }

  ~PipeFiles() override {
    for (const Pipe& pipe : pipes_) unlink(pipe.path.c_str());
    unlink(manifest_link_.c_str());
  }

  void serve() override {
    for (Pipe& pipe : pipes_) {
      if (pipe.stream->port.to_fpga) serve_writer(pipe);
    }
    serve_readers();
  }

  std::vector<pollfd> wake_sources() const override {
    std::vector<pollfd> sources;
    for (const Pipe& pipe : pipes_) {
      const Stream& stream = *pipe.stream;
      if (!stream.port.to_fpga) {
        const bool has_data = !pipe.held.empty() || stream.readable() != 0;
        sources.push_back({pipe.fd, static_cast<short>(has_data ? POLLOUT : 0), 0});
      } else if (!pipe.closing && board_.room(stream)) {
        sources.push_back({pipe.fd, POLLIN, 0});
      }
    }
    return sources;
  }

  bool has_timer() const override {
    return std::ranges::any_of(pipes_, [](const Pipe& pipe) {
      return pipe.closing || (pipe.stream->port.to_fpga && !pipe.held.empty());
    });
  }

 private:
  static void listen(Pipe& pipe) {
    const int old = std::exchange(pipe.fd, ::open(pipe.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (old >= 0) ::close(old);
  }

  void serve_writer(Pipe& pipe) {
    Stream& stream = *pipe.stream;
    const short events = events_of(pipe.fd);
    if (!stream.is_open()) {
      if (events == POLLHUP) listen(pipe);
      if (!(events & POLLIN)) return;
      if (board_.open(stream, O_WRONLY) != 0) return;
      renew(pipe.path);
      serve_readers();
    }

    if (pipe.held.empty() && (events & POLLIN)) {
      pipe.held.resize(chunk_bytes);
      pipe.held.resize(std::max<ssize_t>(0, ::read(pipe.fd, pipe.held.data(), chunk_bytes)));
    }
    if (!pipe.held.empty()) {
      const ssize_t taken = board_.write(stream, pipe.held);
      if (taken > 0) pipe.held.erase(pipe.held.begin(), pipe.held.begin() + taken);
      // A pipe cannot carry the request to flush.
      if (pipe.held.empty()) board_.flush(stream);
    }

    if (!(events & POLLHUP)) return;
    board_.flush(stream);
    pipe.closing = true;
    const int drained = board_.drained(stream);
    if (drained == -EAGAIN || (drained == 0 && (!pipe.held.empty() || (events & POLLIN)))) return;
    pipe.closing = false;
    pipe.held.clear();
    board_.close(stream);
    listen(pipe);
  }

  void serve_readers() {
    const bool written = std::ranges::any_of(
        pipes_, [](const Pipe& pipe) { return pipe.stream->port.to_fpga && pipe.stream->is_open(); });
    for (Pipe& pipe : pipes_) {
      if (pipe.stream->port.to_fpga) continue;
      if (pipe.fd >= 0 && (events_of(pipe.fd) & POLLERR)) hang_up(pipe);
      if (pipe.fd < 0 && written && std::ranges::none_of(pipes_, &Pipe::closing)) accept_reader(pipe);
      if (pipe.fd >= 0) serve_reader(pipe);
    }
  }

  void accept_reader(Pipe& pipe) {
    pipe.fd = ::open(pipe.path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (pipe.fd < 0) return;
    renew(pipe.path);
    if (board_.open(*pipe.stream, O_RDONLY) != 0) hang_up(pipe);
  }

  void serve_reader(Pipe& pipe) {
    if (pipe.held.empty()) {
      if (!board_.poll(*pipe.stream)) return;
      pipe.held.resize(chunk_bytes);
      const ssize_t count = board_.read(*pipe.stream, pipe.held);
      pipe.held.resize(std::max<ssize_t>(0, count));
      if (count == 0 || count == -EIO) return hang_up(pipe);
    }
    const ssize_t given = ::write(pipe.fd, pipe.held.data(), pipe.held.size());
    if (given > 0) pipe.held.erase(pipe.held.begin(), pipe.held.begin() + given);
  }

  void hang_up(Pipe& pipe) {
    ::close(std::exchange(pipe.fd, -1));
    pipe.held.clear();
    board_.close(*pipe.stream);
  }

  Board& board_;
  fs::path manifest_link_;
  std::vector<Pipe> pipes_;
};

}  // namespace

std::unique_ptr<DeviceFiles> make_pipe_files(Board& board, const fs::path& folder, const fs::path& manifest) {
  return std::make_unique<PipeFiles>(board, folder, manifest);
}

}  // namespace tandem::sim
