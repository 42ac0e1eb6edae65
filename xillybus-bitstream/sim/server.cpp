#include "server.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <system_error>

#include "device_files.hpp"

namespace tandem::sim {
namespace {

constexpr int timer_ms = 1;

std::unique_ptr<Model> load_model(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* entry = library ? dlsym(library, model_symbol) : nullptr;
  if (!entry) throw std::runtime_error(dlerror());
  std::unique_ptr<Model> model(reinterpret_cast<ModelEntry*>(entry)());
  if (model->ports.empty()) throw std::runtime_error("tandem_top has no user_w_ or user_r_ ports");
  return model;
}

std::unique_ptr<DeviceFiles> make_files(Board& board, const ServerOptions& options) {
  if (options.files != "pipes") {
    if (auto files = mount_fuse_files(board, options.folder, options.manifest)) return files;
    if (options.files == "fuse") throw std::runtime_error("cannot mount FUSE files; try --files pipes");
    std::fputs("tandem-sim: cannot mount FUSE files, so using named pipes\n", stderr);
  }
  for (const Fault fault : {Fault::eintr, Fault::eio, Fault::ebusy}) {
    if (options.board.fault_rates[static_cast<size_t>(fault)] > 0) {
      throw std::runtime_error("named pipes cannot return eintr, eio or ebusy; those faults need FUSE");
    }
  }
  return make_pipe_files(board, options.folder, options.manifest);
}

void print_statistics(Board& board) {
  std::fprintf(stderr, "tandem-sim: %" PRIu64 " simulated cycles", board.cycles());
  for (const Stream& stream : board.streams()) {
    std::fprintf(stderr, ", %" PRIu64 " words on %s", stream.words_moved, stream.port.name);
  }
  std::fputc('\n', stderr);
}

// The board outlives a Ctrl-C, since the command may still have things to do on its way out.
int watch_for_stop() {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  return signalfd(-1, &signals, SFD_CLOEXEC);
}

void serve(const ServerOptions& options, int ready) {
  const int stop = watch_for_stop();
  Board board(load_model(options.model), options.board);
  const std::unique_ptr<DeviceFiles> files = make_files(board, options);
  if (write(ready, "", 1) != 1) return;

  for (bool stopped = false; !stopped;) {
    const uint64_t before = board.cycles();
    const bool has_work = board.run();
    const bool ran = board.cycles() != before;
    std::vector<pollfd> sources = files->wake_sources();
    sources.push_back({stop, POLLIN, 0});
    const bool has_timer = board.holds_data() || files->has_timer();
    poll(sources.data(), sources.size(), has_work || ran ? 0 : has_timer ? timer_ms : -1);
    stopped = sources.back().revents;
    files->serve();
  }
  if (options.statistics) print_statistics(board);
}

}  // namespace

Server::Server(const ServerOptions& options) {
  std::array<int, 2> ready{};
  process_ = pipe2(ready.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a board");
  }
  if (process_ == 0) {
    close(ready[0]);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    try {
      serve(options, ready[1]);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "tandem-sim: %s\n", error.what());
    }
    std::fflush(stdout);
    _exit(0);
  }
  close(ready[1]);
  char byte = 0;
  const bool started = read(ready[0], &byte, 1) == 1;
  close(ready[0]);
  if (!started) {
    waitpid(process_, nullptr, 0);
    throw std::runtime_error("the board did not start");
  }
}

Server::~Server() {
  kill(process_, SIGTERM);
  waitpid(process_, nullptr, 0);
}

}  // namespace tandem::sim
