#include "xillybus/simulator.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <thread>

namespace tandem::test {
namespace {

struct Root {
  Root() : path(std::filesystem::temp_directory_path() / "tandem-test.XXXXXX") {
    if (!mkdtemp(path.data())) throw std::runtime_error("cannot make " + path);
    board = path + "/0";
  }
  ~Root() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path;
  std::string board;
};

const Root& root() {
  static const Root folder;
  return folder;
}

}  // namespace

const std::string& board_folder() { return root().board; }

// The command is cat, which shows that it runs by an echo, and ends when its input does.
Simulator::Simulator(std::vector<std::string> options) : root_(root().path), folder_(root().board) {
  options.insert(options.begin(), {TANDEM_BUILD "/bin/tandem-sim", "--dir", root().path});
  options.insert(options.end(), {"--", "cat"});
  std::vector<char*> arguments(options.size() + 1);
  for (size_t i = 0; i < options.size(); ++i) arguments[i] = options[i].data();

  std::array<int, 2> input{};
  std::array<int, 2> output{};
  char byte = 0;
  if (pipe2(input.data(), O_CLOEXEC) || pipe2(output.data(), O_CLOEXEC) || write(input[1], &byte, 1) != 1) {
    throw std::runtime_error("cannot make a pipe");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error) throw std::runtime_error("cannot run " + options[0]);
  close(input[0]);
  close(output[1]);
  input_ = input[1];
  started_ = read(output[0], &byte, 1) == 1;
  close(output[0]);
}

void Simulator::kill() const { ::kill(-process_, SIGKILL); }

Simulator::~Simulator() {
  close(input_);
  waitpid(process_, nullptr, 0);
  // After a kill, FUSE's helper takes a moment to unmount.
  struct stat board{};
  struct stat parent{};
  stat(root_.c_str(), &parent);
  for (int tries = 0; tries < 1000; ++tries) {
    if (stat(folder_.c_str(), &board) == 0 ? board.st_dev == parent.st_dev : errno == ENOENT) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool fuse_works() {
  static const bool works = Simulator({"--files", "fuse"}).started();
  return works;
}

std::string shipped(const std::string& name) { return TANDEM_BUILD "/share/tandem/" + name; }

}  // namespace tandem::test
