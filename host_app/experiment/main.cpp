// host_app: doubles words on one device, checks each of them, and prints what every API call took.
#include <CLI/CLI.hpp>
#include <iostream>

#include "experiment/doubler.hpp"

int main(int argc, char** argv) try {
  std::string platform = "Tandem";
  unsigned device = 0;
  std::vector<size_t> sizes{1024, 2048, 4096, 8192, 12288, 16384};
  unsigned runs = 10;

  CLI::App app("Doubles words on the device that POCL_DEVICES names, and prints each call's times as CSV.",
               "host_app");
  app.add_option("--platform", platform, "Part of the platform's name")->capture_default_str();
  app.add_option("--device", device, "The device's index")->capture_default_str();
  app.add_option("--words", sizes, "The sizes, in 32-bit words")
      ->capture_default_str()
      ->check(CLI::Range(1, 1 << 28));
  app.add_option("--runs", runs, "Timed runs of each size")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  CLI11_PARSE(app, argc, argv);

  tandem::experiment::Profiler profiler;
  tandem::experiment::Doubler doubler(profiler, platform, device);
  size_t checked = 0;
  for (const size_t words : sizes) {
    doubler.measure(words, runs);
    checked += words * runs;
  }
  profiler.write_csv(std::cout, doubler.device_name());
  std::cerr << doubler.device_name() << ": all " << checked << " words are right\n";
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "host_app: " << tandem::host::explain(error) << '\n';
  return 1;
}
