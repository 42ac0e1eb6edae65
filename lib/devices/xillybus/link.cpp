#include "devices/xillybus/link.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <thread>

#include "core/fork.hpp"

namespace tandem::xillybus {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr size_t chunk_bytes = size_t{128} << 10;

// The previous user's close may take a second.
constexpr milliseconds busy_patience{2000};

// The logic is reset only when no process has its files open, so a forked child closes them.
class OpenFiles {
 public:
  static OpenFiles& instance() {
    static OpenFiles& files = *new OpenFiles;
    return files;
  }

  // Gives the descriptor, or the error negated.
  int open(const std::string& path, int flags) {
    const std::lock_guard lock(mutex_);
    descriptors_.reserve(descriptors_.size() + 1);
    const int descriptor = ::open(path.c_str(), flags);
    return descriptor < 0 ? -errno : descriptors_.emplace_back(descriptor);
  }

  void close(int descriptor) {
    const std::lock_guard lock(mutex_);
    if (std::erase(descriptors_, descriptor)) ::close(descriptor);
  }

 private:
  OpenFiles() {
    pthread_atfork(nullptr, nullptr, [] {
      for (const int descriptor : instance().descriptors_) ::close(descriptor);
      instance().descriptors_.clear();
    });
  }

  Mutex mutex_;
  std::vector<int> descriptors_;
};

[[noreturn]] void fail_to_open(const std::string& path, int error) {
  const char* advice = "check the board, or start the simulator again";
  if (error == ENOENT) {
    advice = "run on a Zedboard with Xillinux, or simulate one with: tandem-sim -- COMMAND";
  } else if (error == EBUSY || error == ENXIO) {
    advice = "end the other program that is using the board";
  } else if (error == EIO) {
    advice = "the Xillybus driver has met a fatal error, so load it again or restart the board";
  } else if (error == EACCES) {
    advice = "give this user access to the file, with a udev rule for instance";
  } else if (error == ENODEV) {
    advice = "name an asynchronous Xillybus stream of the right direction";
  }
  fail(CL_OUT_OF_RESOURCES, "cannot open " + path + " (" + std::strerror(error) + "): " + advice);
}

// Whether a read or a write moved anything.
bool moved(ssize_t count, const char* verb, const std::string& path) {
  const int error = errno;
  if (count >= 0 || error == EAGAIN || error == EINTR) return count > 0;
  throw Glitch(std::string("cannot ") + verb + " " + path + " (" + std::strerror(error) + ")");
}

}  // namespace

Link::File::File(const std::string& path, int access, milliseconds patience) {
  const auto deadline = Clock::now() + std::min(patience, busy_patience);
  std::chrono::microseconds pause{100};
  while ((fd_ = OpenFiles::instance().open(path, access | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)) < 0) {
    const int error = -fd_;
    // ENXIO is how a pipe says that it is busy.
    const bool passes = error == EBUSY || error == ENXIO || error == EINTR;
    if (!passes || Clock::now() > deadline) fail_to_open(path, error);
    std::this_thread::sleep_for(pause);
    pause = std::min<std::chrono::microseconds>(2 * pause, milliseconds(20));
  }
  // A mistyped path must not cost the user a file.
  struct stat status{};
  if (fstat(fd_, &status) == 0 && (status.st_size > 0 || S_ISBLK(status.st_mode))) {
    OpenFiles::instance().close(fd_);
    fail(CL_OUT_OF_RESOURCES, path + " is not a Xillybus device file");
  }
}

Link::File::~File() { OpenFiles::instance().close(fd_); }

Link::Link(LinkFiles files)
    : files_(std::move(files)),
      reader_(files_.read_path, O_RDONLY, files_.timeout),
      writer_(files_.write_path, O_WRONLY, files_.timeout),
      incoming_(chunk_bytes) {}

bool Link::simulated() const {
  struct stat status{};
  return fstat(writer_.fd(), &status) == 0 && !S_ISCHR(status.st_mode);
}

void Link::send(Source source) { source_ = std::move(source); }

bool Link::has_output() {
  if (sent_ == outgoing_.size()) {
    outgoing_.clear();
    sent_ = 0;
    while (source_ && outgoing_.size() < chunk_bytes) {
      const size_t before = outgoing_.size();
      if (!source_(outgoing_)) source_ = nullptr;
      if (outgoing_.size() == before) break;
    }
  }
  return !outgoing_.empty();
}

// Sends the last, part-filled DMA buffer now. Should that fail, the driver does so in 10 ms.
void Link::flush() {
  moved(write(writer_.fd(), "", 0), "write to", files_.write_path);
  // FUSE drops a write of no bytes. The Linux driver has no fsync.
  fsync(writer_.fd());
}

bool Link::write_some() {
  const ssize_t count = write(writer_.fd(), outgoing_.data() + sent_, outgoing_.size() - sent_);
  if (!moved(count, "write to", files_.write_path)) return false;
  sent_ += count;
  if (!has_output()) flush();
  return true;
}

bool Link::read_some() {
  const ssize_t count = read(reader_.fd(), incoming_.data(), incoming_.size());
  if (count == 0) throw Glitch(files_.read_path + " ended in mid-reply");
  if (!moved(count, "read from", files_.read_path)) return false;
  unread_ = std::span(incoming_).first(count);
  return true;
}

void Link::move_some(bool wants_input, milliseconds patience) {
  const auto deadline = Clock::now() + patience;
  for (;;) {
    std::array<pollfd, 2> files{pollfd{wants_input ? reader_.fd() : -1, POLLIN, 0},
                                pollfd{has_output() ? writer_.fd() : -1, POLLOUT, 0}};
    const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now());
    poll(files.data(), files.size(), std::max<int>(left.count(), 0));
    const bool wrote = files[1].revents && write_some();
    if ((files[0].revents && read_some()) || wrote) return;
    if (left.count() > 0) continue;
    fail(CL_OUT_OF_RESOURCES, "the logic behind " + files_.write_path + " has not answered for " +
                                  std::to_string(patience.count()) +
                                  " ms: check that the right bitstream is loaded, or raise timeout_ms");
  }
}

void Link::receive(std::span<std::byte> into, milliseconds grace) {
  while (!into.empty()) {
    while (unread_.empty()) move_some(true, files_.timeout + grace);
    const size_t count = std::min(into.size(), unread_.size());
    std::memcpy(into.data(), unread_.data(), count);
    into = into.subspan(count);
    unread_ = unread_.subspan(count);
  }
}

void Link::finish() {
  while (unread_.empty() && has_output()) move_some(true, files_.timeout);
  if (!unread_.empty()) throw Glitch("the logic sent more on " + files_.read_path + " than it should");
}

}  // namespace tandem::xillybus
