#include "bench/latency.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "bench/measurement.hpp"
#include "common/opencl.hpp"

namespace tandem::bench {
namespace {

constexpr size_t items = 1024;
constexpr size_t bytes = items * sizeof(cl_uint);

// The smallest useful OpenCL program, step by step.
class SmallProgram {
 public:
  explicit SmallProgram(const Options& options)
      : context_(host::find_device(options.platform, options.device)),
        queue_(context_),
        buffer_(context_, CL_MEM_READ_WRITE, bytes) {}

  // Each factor makes a source that no cache has seen.
  void compute(cl_uint factor) {
    cl::Program program(context_,
                        "kernel void scale(global uint* out) { size_t i = get_global_id(0); out[i] = i * " +
                            std::to_string(factor) + "; }");
    program.build();
    kernel_ = cl::Kernel(program, "scale");
    kernel_.setArg(0, buffer_);
    launch();
    read();
    for (cl_uint i = 0; i < items; ++i) {
      if (result_[i] != i * factor) throw std::runtime_error("the small program gave a wrong result");
    }
  }

  void launch() { queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items); }
  void read() { queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, bytes, result_); }
  void finish() { queue_.finish(); }

  // Microseconds per launch when `count` of them are replayed from a command buffer, if the device has those.
  std::optional<double> replayed_microseconds(double budget, int count) {
    const cl::Device device = queue_.getInfo<CL_QUEUE_DEVICE>();
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_command_buffer") == std::string::npos) return {};
    const auto call = [&]<class Function>(Function, const char* name) {
      return reinterpret_cast<Function>(
          clGetExtensionFunctionAddressForPlatform(device.getInfo<CL_DEVICE_PLATFORM>(), name));
    };
    const auto create = call(clCreateCommandBufferKHR_fn(), "clCreateCommandBufferKHR");
    const auto record = call(clCommandNDRangeKernelKHR_fn(), "clCommandNDRangeKernelKHR");
    const auto finalize = call(clFinalizeCommandBufferKHR_fn(), "clFinalizeCommandBufferKHR");
    const auto replay = call(clEnqueueCommandBufferKHR_fn(), "clEnqueueCommandBufferKHR");
    const auto release = call(clReleaseCommandBufferKHR_fn(), "clReleaseCommandBufferKHR");
    const auto check = [](cl_int code) {
      if (code != CL_SUCCESS) throw cl::Error(code, "a command buffer's call");
    };

    cl_int code = CL_SUCCESS;
    cl_command_buffer_khr commands = create(1, &queue_(), nullptr, &code);
    check(code);
    for (int i = 0; i < count; ++i) {
      check(record(commands, nullptr, nullptr, kernel_(), 1, nullptr, &items, nullptr, 0, nullptr, nullptr,
                   nullptr));
    }
    check(finalize(commands));
    const double seconds = best_seconds(budget, [&] {
      check(replay(0, nullptr, commands, 0, nullptr, nullptr));
      finish();
    });
    check(release(commands));
    return 1e6 * seconds / count;
  }

  // Milliseconds for a blocking write and for a blocking read, of memory that has been touched before.
  std::pair<double, double> transfer_milliseconds(double budget, size_t size) {
    const cl::Buffer buffer(context_, CL_MEM_READ_WRITE, size);
    std::vector<cl_uint> sent(size / sizeof(cl_uint));
    std::iota(sent.begin(), sent.end(), 0);
    std::vector<cl_uint> received(sent.size());
    const double writing = best_seconds(budget, [&] {
      queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, size, sent.data());
      finish();
    });
    const double reading =
        best_seconds(budget, [&] { queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, size, received.data()); });
    if (received != sent) throw std::runtime_error("a transfer changed the data");
    return {1e3 * writing, 1e3 * reading};
  }

 private:
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  cl::Kernel kernel_;
  cl_uint result_[items] = {};
};

// Points the kernel caches of this process and its children at a new, empty folder.
class EmptyCache {
 public:
  EmptyCache() : path_(std::filesystem::temp_directory_path() / "tandem-bench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
    setenv("POCL_CACHE_DIR", path_.c_str(), 1);
    setenv("XDG_CACHE_HOME", path_.c_str(), 1);
    setenv("CUDA_CACHE_PATH", path_.c_str(), 1);
  }
  EmptyCache(const EmptyCache&) = delete;
  EmptyCache& operator=(const EmptyCache&) = delete;
  ~EmptyCache() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  std::string path_;
};

struct FirstResult {
  double seconds;
  double peak_mebibytes;
};

// The clock stops at the child's report, so that its exit is not counted.
FirstResult start_fresh_process(const Options& options) {
  const std::string device = std::to_string(options.device);
  const char* arguments[] = {"tandem-bench", first_result_flag, "--platform", options.platform.c_str(),
                             "--device",     device.c_str(),    nullptr};
  int ends[2];
  if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  const Stopwatch stopwatch;
  pid_t child = 0;
  const int error =
      posix_spawn(&child, "/proc/self/exe", &actions, nullptr, const_cast<char**>(arguments), environ);
  close(ends[1]);
  char report[32] = {};
  const bool reported = read(ends[0], report, sizeof report - 1) > 0;
  const double seconds = stopwatch.seconds();

  close(ends[0]);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "posix_spawn");
  waitpid(child, nullptr, 0);
  if (!reported) throw std::runtime_error("a fresh process gave no result");
  return {seconds, std::stod(report) / 1024};
}

// getrusage would not do: its peak includes what the process held before exec.
std::string peak_resident_kibibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  status >> word;
  return word;
}

template <class Action>
double mean_microseconds(SmallProgram& program, double budget, int count, Action action) {
  const double seconds = best_seconds(budget, [&] {
    for (int i = 0; i < count; ++i) action();
    program.finish();
  });
  return 1e6 * seconds / count;
}

void run_large(SmallProgram& program, double budget) {
  // In the quickest way that the platform has.
  constexpr int launches = 100;
  std::optional<double> each = program.replayed_microseconds(budget, launches);
  if (!each) each = mean_microseconds(program, budget, launches, [&] { program.launch(); });
  print_measurement("hundred_launches", launches * *each, "us");

  for (const size_t mebibytes : {64, 512}) {
    const auto [writing, reading] = program.transfer_milliseconds(budget, mebibytes << 20);
    print_measurement(("write_" + std::to_string(mebibytes) + "_mib").c_str(), writing, "ms");
    print_measurement(("read_" + std::to_string(mebibytes) + "_mib").c_str(), reading, "ms");
  }
}

}  // namespace

void run_first_result(const Options& options) {
  SmallProgram program(options);
  program.compute(2);
  std::puts(peak_resident_kibibytes().c_str());
}

void run_latency(const Options& options) {
  const EmptyCache cache;
  print_header();
  print_measurement("first_result_cold", 1e3 * start_fresh_process(options).seconds, "ms");
  FirstResult warm = start_fresh_process(options);
  for (int i = 0; i < 2; ++i) warm.seconds = std::min(warm.seconds, start_fresh_process(options).seconds);
  print_measurement("first_result_warm", 1e3 * warm.seconds, "ms");

  SmallProgram program(options);
  cl_uint factor = 3;
  program.compute(factor);
  print_measurement("further_program",
                    1e3 * best_seconds(options.seconds, [&] { program.compute(++factor); }), "ms");

  const auto launch_and_finish = [&] {
    program.launch();
    program.finish();
  };
  print_measurement("launch_and_finish", mean_microseconds(program, options.seconds, 200, launch_and_finish),
                    "us");
  print_measurement("launch_in_batch",
                    mean_microseconds(program, options.seconds, 5000, [&] { program.launch(); }), "us");
  if (const auto replayed = program.replayed_microseconds(options.seconds, 1000)) {
    print_measurement("launch_replayed", *replayed, "us");
  }
  print_measurement("blocking_read",
                    mean_microseconds(program, options.seconds, 200, [&] { program.read(); }), "us");
  print_measurement("peak_memory_warm", warm.peak_mebibytes, "MiB");
  if (options.large) run_large(program, options.seconds);
}

}  // namespace tandem::bench
