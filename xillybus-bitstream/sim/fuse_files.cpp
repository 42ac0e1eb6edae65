#define FUSE_USE_VERSION 34
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <list>

#include "device_files.hpp"

namespace tandem::sim {
namespace {

// A blocking read waits this long for its whole count, and then settles for less.
constexpr std::chrono::milliseconds read_patience{10};

constexpr fuse_ino_t manifest_inode = 2;
constexpr fuse_ino_t first_stream_inode = 3;

// A system call that has not returned yet.
struct Call {
  enum class Kind { read, write, drain };

  fuse_req_t request;
  Stream* stream;
  Kind kind;
  bool blocks = true;
  std::vector<uint8_t> data{};
  Clock::time_point started = Clock::now();
};

class FuseFiles final : public DeviceFiles {
 public:
  FuseFiles(Board& board, std::string manifest)
      : board_(board), manifest_(std::move(manifest)), pollers_(board.streams().size()) {}

  ~FuseFiles() override {
    if (session_) {
      fuse_session_unmount(session_);
      fuse_session_destroy(session_);
    }
    std::free(message_.mem);
  }

  bool mount(const std::filesystem::path& folder) {
    if (access("/dev/fuse", R_OK | W_OK) != 0) return false;
    std::array<const char*, 2> words{"tandem-sim", "-ofsname=tandem-sim,auto_unmount"};
    fuse_args arguments = FUSE_ARGS_INIT(words.size(), const_cast<char**>(words.data()));
    const fuse_lowlevel_ops table = operations();
    session_ = fuse_session_new(&arguments, &table, sizeof table, this);
    fuse_opt_free_args(&arguments);
    return session_ && mount_quietly(folder) && fcntl(fuse_session_fd(session_), F_SETFL, O_NONBLOCK) == 0;
  }

  void serve() override {
    // One call at a time, so that a program that spins on EAGAIN cannot keep the clock from running.
    if (fuse_session_receive_buf(session_, &message_) > 0) fuse_session_process_buf(session_, &message_);
    if (fuse_session_exited(session_)) throw std::runtime_error("the device files were unmounted");
    calls_.remove_if([this](Call& call) { return complete(call); });
    for (size_t i = 0; i < pollers_.size(); ++i) {
      if (!pollers_[i] || !board_.poll(board_.streams()[i])) continue;
      fuse_lowlevel_notify_poll(pollers_[i].get());
      pollers_[i].reset();
    }
  }

  std::vector<pollfd> wake_sources() const override { return {{fuse_session_fd(session_), POLLIN, 0}}; }

  bool has_timer() const override {
    return std::ranges::any_of(calls_, [](const Call& call) { return call.stream->readable() != 0; });
  }

 private:
  struct DestroyPoller {
    void operator()(fuse_pollhandle* handle) const { fuse_pollhandle_destroy(handle); }
  };

  // The helper that unmounts after a crash would complain of every orderly end.
  bool mount_quietly(const std::filesystem::path& folder) {
    const int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    const bool mounted = fuse_session_mount(session_, folder.c_str()) == 0;
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(nowhere);
    return mounted;
  }

  // A member function as the callback that FUSE wants.
  template <auto Member, class... Arguments>
  static void forward(fuse_req_t request, Arguments... arguments) {
    (static_cast<FuseFiles*>(fuse_req_userdata(request))->*Member)(request, arguments...);
  }

  static fuse_lowlevel_ops operations() {
    return {.lookup = forward<&FuseFiles::look_up>,
            .getattr = forward<&FuseFiles::get_attributes>,
            .readlink = forward<&FuseFiles::read_link>,
            .open = forward<&FuseFiles::open>,
            .read = forward<&FuseFiles::read>,
            .write = forward<&FuseFiles::write>,
            .flush = forward<&FuseFiles::drain>,
            .release = forward<&FuseFiles::release>,
            .fsync = forward<&FuseFiles::flush>,
            .readdir = forward<&FuseFiles::list>,
            .poll = forward<&FuseFiles::poll>};
  }

  Stream& stream_of(fuse_ino_t inode) { return board_.streams()[inode - first_stream_inode]; }

  std::vector<std::pair<const char*, fuse_ino_t>> entries() {
    std::vector<std::pair<const char*, fuse_ino_t>> found;
    fuse_ino_t inode = first_stream_inode;
    for (const Stream& stream : board_.streams()) found.emplace_back(stream.file_name.c_str(), inode++);
    if (!manifest_.empty()) found.emplace_back(manifest_name, manifest_inode);
    return found;
  }

  static struct stat attributes(fuse_ino_t inode) {
    struct stat status{};
    status.st_ino = inode;
    status.st_mode = inode == FUSE_ROOT_ID     ? S_IFDIR | 0700
                     : inode == manifest_inode ? S_IFLNK | 0777
                                               : S_IFREG | 0600;
    status.st_nlink = 1;
    status.st_uid = getuid();
    status.st_gid = getgid();
    return status;
  }

  void look_up(fuse_req_t request, fuse_ino_t, const char* wanted) {
    for (const auto& [name, inode] : entries()) {
      if (std::string_view(name) != wanted) continue;
      const fuse_entry_param entry{.ino = inode, .attr = attributes(inode)};
      fuse_reply_entry(request, &entry);
      return;
    }
    fuse_reply_err(request, ENOENT);
  }

  void get_attributes(fuse_req_t request, fuse_ino_t inode, fuse_file_info*) {
    const struct stat status = attributes(inode);
    fuse_reply_attr(request, &status, 0);
  }

  void read_link(fuse_req_t request, fuse_ino_t) { fuse_reply_readlink(request, manifest_.c_str()); }

  void list(fuse_req_t request, fuse_ino_t, size_t size, off_t position, fuse_file_info*) {
    const auto all = entries();
    std::vector<char> entry(size);
    size_t used = 0;
    if (static_cast<size_t>(position) < all.size()) {
      const struct stat status = attributes(all[position].second);
      used = fuse_add_direntry(request, entry.data(), size, all[position].first, &status, position + 1);
    }
    fuse_reply_buf(request, entry.data(), used);
  }

  void open(fuse_req_t request, fuse_ino_t inode, fuse_file_info* file) {
    if (const int error = board_.open(stream_of(inode), file->flags)) {
      fuse_reply_err(request, -error);
      return;
    }
    file->direct_io = 1;
    file->nonseekable = 1;
    if (fuse_reply_open(request, file) != 0) board_.close(stream_of(inode));
  }

  void release(fuse_req_t request, fuse_ino_t inode, fuse_file_info*) {
    board_.close(stream_of(inode));
    fuse_reply_err(request, 0);
  }

  void read(fuse_req_t request, fuse_ino_t inode, size_t size, off_t, fuse_file_info* file) {
    calls_.push_back({request, &stream_of(inode), Call::Kind::read, !(file->flags & O_NONBLOCK),
                      std::vector<uint8_t>(size)});
  }

  void write(fuse_req_t request, fuse_ino_t inode, const char* data, size_t size, off_t,
             fuse_file_info* file) {
    calls_.push_back(
        {request, &stream_of(inode), Call::Kind::write, !(file->flags & O_NONBLOCK), {data, data + size}});
  }

  // FUSE never passes on the write of no bytes that asks the real driver to flush, so fsync stands for it.
  void flush(fuse_req_t request, fuse_ino_t inode, int, fuse_file_info*) {
    board_.flush(stream_of(inode));
    fuse_reply_err(request, 0);
  }

  // Every close of the file, a duplicate's too.
  void drain(fuse_req_t request, fuse_ino_t inode, fuse_file_info*) {
    Stream& stream = stream_of(inode);
    if (!stream.port.to_fpga) {
      fuse_reply_err(request, 0);
      return;
    }
    board_.flush(stream);
    stream.last_progress = Clock::now();
    calls_.push_back({request, &stream, Call::Kind::drain});
  }

  void poll(fuse_req_t request, fuse_ino_t inode, fuse_file_info*, fuse_pollhandle* handle) {
    const short events = board_.poll(stream_of(inode));
    if (handle) pollers_[inode - first_stream_inode].reset(handle);
    fuse_reply_poll(request, events);
  }

  ssize_t attempt(Call& call) {
    Stream& stream = *call.stream;
    if (call.kind == Call::Kind::write) return board_.write(stream, call.data);
    if (call.kind == Call::Kind::drain) return board_.drained(stream);
    const bool hopes_for_more = call.blocks && stream.readable() < call.data.size() && !stream.has_ended() &&
                                Clock::now() - call.started < read_patience;
    return hopes_for_more ? -EAGAIN : board_.read(stream, call.data);
  }

  bool complete(Call& call) {
    ssize_t result = attempt(call);
    if (result == -EAGAIN && call.blocks) {
      if (!fuse_req_interrupted(call.request)) return false;
      result = -EINTR;
    }
    if (result < 0 || call.kind == Call::Kind::drain) {
      fuse_reply_err(call.request, -result);
    } else if (call.kind == Call::Kind::write) {
      fuse_reply_write(call.request, result);
    } else {
      fuse_reply_buf(call.request, reinterpret_cast<const char*>(call.data.data()), result);
    }
    return true;
  }

  Board& board_;
  std::string manifest_;
  fuse_session* session_ = nullptr;
  fuse_buf message_{};  // NOLINT(bugprone-invalid-enum-default-initialization): no flags
  std::list<Call> calls_;
  std::vector<std::unique_ptr<fuse_pollhandle, DestroyPoller>> pollers_;
};

}  // namespace

std::unique_ptr<DeviceFiles> mount_fuse_files(Board& board, const std::filesystem::path& folder,
                                              const std::filesystem::path& manifest) {
  auto files = std::make_unique<FuseFiles>(board, manifest);
  return files->mount(folder) ? std::move(files) : nullptr;
}

}  // namespace tandem::sim
