// tandem-sim: runs a command with simulated boards.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <list>
#include <optional>

#include "server.hpp"

namespace tandem::sim {
namespace {

namespace fs = std::filesystem;

// As in env and timeout.
constexpr int own_failure = 125;
constexpr int cannot_run = 126;
constexpr int not_found = 127;
constexpr int killed_by_signal = 128;

constexpr const char* folders_variable = "TANDEM_XILLYBUS_DIRS";

struct Options {
  std::vector<std::string> bitstreams;
  unsigned boards = 1;
  std::string folder;
  ServerOptions server;
  std::vector<std::string> command;
};

void set_fault(FaultRates& rates, const std::string& setting) {
  const size_t equals = setting.find('=');
  const auto* name = std::ranges::find(fault_names, std::string_view(setting).substr(0, equals));
  double rate = -1;
  if (name == fault_names.end() || equals == std::string::npos ||
      !CLI::detail::lexical_cast(setting.substr(equals + 1), rate) || !(rate >= 0 && rate <= 1)) {
    throw CLI::ValidationError(setting, "give one of " + CLI::detail::join(fault_names, ", ") +
                                            " and a probability from 0 to 1, as in stall=0.1");
  }
  rates[name - fault_names.begin()] = rate;
}

void describe(CLI::App& app, Options& options) {
  BoardOptions& board = options.server.board;
  app.option_defaults()->always_capture_default();
  auto* bitstream =
      app.add_option("--bitstream", options.bitstreams,
                     "A folder from tandem-cc --target xillybus, or your own logic; once per board")
          ->type_name("DIR")
          ->default_str("")
          ->allow_extra_args(false);
  app.add_option("--boards", options.boards, "Boards with the default bitstream")
      ->check(CLI::Range(1, 16))
      ->excludes(bitstream);
  app.add_option("--files", options.server.files, "What the device files are")
      ->check(CLI::IsMember({"auto", "fuse", "pipes"}));
  app.add_option("--dir", options.folder, "Put board N's files in DIR/N, not in a temporary folder")
      ->type_name("DIR");
  app.add_flag("--stats", options.server.statistics, "Print each board's cycles and words at the end");
  app.add_option("--fault")
      ->description("KIND=PROBABILITY, of " + CLI::detail::join(fault_names, ", "))
      ->each([&board](const std::string& setting) { set_fault(board.fault_rates, setting); })
      ->take_all();
  app.add_option("--seed", board.seed, "Of the faults");
  app.add_option("--buffer-bytes", board.buffer_bytes,
                 "Give each stream four DMA buffers of this size, not Xillinux's")
      ->default_str("")
      ->check(CLI::IsMember({32, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576}));
  app.add_option("--round-trip", board.round_trip, "The cycles that the host takes to answer the logic")
      ->type_name("CYCLES")
      ->check(CLI::Range(0, 1000000));
  app.add_option("--autoflush-ms", board.autoflush_ms, "Delay until a part-filled buffer is sent; -1: never");
  app.add_option("command", options.command, "The command to run, after --")->required()->default_str("");
  app.positionals_at_end();
}

// Returns an errno.
int spawn(pid_t& process, const std::vector<std::string>& words, int output = STDOUT_FILENO) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output != STDOUT_FILENO) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int exit_status(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? killed_by_signal + WTERMSIG(status) : WEXITSTATUS(status);
}

fs::path beside_program(const char* relative) {
  return fs::read_symlink("/proc/self/exe").parent_path() / relative;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Without a lasting cache, models are built in `scratch`.
fs::path model_cache(const fs::path& scratch) {
  for (const auto& [name, below] : {std::pair{"POCL_CACHE_DIR", "tandem/sim"},
                                    {"XDG_CACHE_HOME", "tandem/sim"},
                                    {"HOME", ".cache/tandem/sim"}}) {
    if (variable(name).empty()) continue;
    const fs::path cache = fs::path(variable(name)) / below;
    std::error_code ignored;
    fs::create_directories(cache, ignored);
    return access(cache.c_str(), W_OK) == 0 ? cache : scratch;
  }
  return scratch;
}

fs::path build_model(const std::string& bitstream, const fs::path& cache) {
  std::array<int, 2> output{};
  pid_t process = 0;
  if (pipe2(output.data(), O_CLOEXEC) != 0 ||
      spawn(process, {"sh", beside_program(TANDEM_MODEL_SCRIPT), bitstream, cache}, output[1]) != 0) {
    throw std::runtime_error("cannot run sh");
  }
  close(output[1]);
  std::string path;
  for (char letter = 0; read(output[0], &letter, 1) == 1;) path += letter;
  close(output[0]);
  if (exit_status(process) != 0) throw std::runtime_error("cannot simulate " + bitstream);
  return path.substr(0, path.size() - 1);
}

struct ScratchFolder {
  ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "tandem-sim.XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
    path = pattern;
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

int run_command(const std::vector<std::string>& command) {
  static pid_t process = 0;
  if (const int error = spawn(process, command)) {
    std::fprintf(stderr, "tandem-sim: cannot run %s: %s\n", command[0].c_str(), std::strerror(error));
    return error == ENOENT ? not_found : cannot_run;
  }
  // The terminal signals the command itself; any other sender's signal is passed on.
  struct sigaction pass_on{};
  pass_on.sa_flags = SA_SIGINFO;
  pass_on.sa_sigaction = [](int number, siginfo_t* about, void*) {
    if (about->si_code != SI_KERNEL) kill(process, number);
  };
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) sigaction(number, &pass_on, nullptr);
  return exit_status(process);
}

int simulate(const Options& options) {
  std::optional<ScratchFolder> scratch;
  const fs::path root = options.folder.empty() ? scratch.emplace().path : fs::absolute(options.folder);
  if (root.string().find(':') != std::string::npos) {
    throw std::runtime_error("the folder for the device files must have no colon: " + root.string());
  }

  std::list<Server> servers;
  std::string folders;
  std::string devices;
  const size_t boards = options.bitstreams.empty() ? options.boards : options.bitstreams.size();
  for (size_t i = 0; i < boards; ++i) {
    ServerOptions server = options.server;
    server.board.seed += i;
    server.model = beside_program(TANDEM_DEFAULT_MODEL);
    if (!options.bitstreams.empty()) {
      server.model = build_model(options.bitstreams[i], model_cache(root / "models"));
      const fs::path manifest = fs::absolute(options.bitstreams[i]) / "manifest.xml";
      if (fs::exists(manifest)) server.manifest = manifest;
    }
    server.folder = root / std::to_string(i);
    fs::create_directories(server.folder);
    servers.emplace_back(server);
    folders += (i ? ":" : "") + server.folder.string();
    devices += i ? " xillybus" : "xillybus";
  }
  setenv(folders_variable, folders.c_str(), 1);
  setenv("POCL_DEVICES", devices.c_str(), 0);
  return run_command(options.command);
}

int run(int count, char** words) {
  CLI::App app("Runs a command with a simulated Zedboard, and returns its exit status.", "tandem-sim");
  Options options;
  describe(app, options);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : own_failure;
  }
  return simulate(options);
}

}  // namespace
}  // namespace tandem::sim

int main(int count, char** words) {
  try {
    return tandem::sim::run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-sim: %s\n", error.what());
    return tandem::sim::own_failure;
  }
}
