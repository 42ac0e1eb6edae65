// tandem-bench: checks and times GPU-style kernels, or measures latencies, on any OpenCL platform.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>

#include "bench/kernels.hpp"
#include "bench/latency.hpp"
#include "common/opencl.hpp"

int main(int argc, char** argv) try {
  using namespace tandem::bench;
  Options options;
  options.kernel_directory =
      (std::filesystem::read_symlink("/proc/self/exe").parent_path() / TANDEM_BENCH_KERNELS)
          .lexically_normal();
  bool list = false;
  bool latency = false;
  bool first_result = false;

  CLI::App app("Checks and times OpenCL kernels, and prints CSV.", "tandem-bench");
  app.add_option("names", options.names, "Kernels or families to run; all by default");
  app.add_option("--platform", options.platform, "Part of the platform's name; any by default");
  app.add_option("--device", options.device, "The device's index")->capture_default_str();
  app.add_option("--seconds", options.seconds, "How long to repeat each measurement")->capture_default_str();
  app.add_option("--kernels", options.kernel_directory, "The folder of .cl files")->capture_default_str();
  app.add_option("--build-options", options.build_options, "Passed to clBuildProgram");
  app.add_flag("--logs", options.show_logs, "Print the build logs after the launches");
  app.add_flag("--check", options.check_only, "Only check the results, at small sizes");
  auto* small = app.add_flag("--small", options.small, "Time the small sizes, for slow platforms");
  app.add_flag("--large", options.large,
               "Take sizes that fill a GPU; with --latency, also time large transfers")
      ->excludes(small);
  app.add_flag("--list", list, "Print each kernel's family and name");
  app.add_flag("--latency", latency, "Measure start-up, builds, launches and memory instead");
  app.add_flag(first_result_flag, first_result)->group("");
  CLI11_PARSE(app, argc, argv);

  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // rows survive a platform's crash
  if (first_result) {
    run_first_result(options);
  } else if (latency) {
    run_latency(options);
  } else if (list) {
    list_kernels(options);
  } else if (!run_kernels(options)) {
    return 1;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tandem-bench: %s\n", tandem::host::explain(error).c_str());
  return 1;
}
