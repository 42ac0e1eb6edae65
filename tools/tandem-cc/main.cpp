// tandem-cc, the offline compiler.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>

#include "describe.hpp"
#include "logic_folder.hpp"
#include "program_binary.hpp"

namespace tandem::cc {
namespace {

struct Request {
  std::vector<std::string> files;
  std::vector<std::string> targets{"native"};
  std::string options;
  std::string output;
  std::string dependency_file;
  std::string binary_to_describe;
  std::string sizing = "synthesis";
  std::vector<std::string> kernels;
  unsigned lanes = 0;
  uint32_t local_bytes = logic_local_bytes;
  bool general = false;
  bool list_targets = false;
};

std::map<std::string, bitstream::Sizing> sizings() {
  using enum bitstream::Sizing;
  return {{"synthesis", synthesis}, {"estimate", estimate}, {"unlimited", unlimited}};
}

void declare_options(CLI::App& app, Request& request) {
  app.set_version_flag("--version", "tandem-cc " TANDEM_VERSION);
  app.add_option("FILE", request.files,
                 "OpenCL C sources and SPIR-V modules, which are linked into one program")
      ->type_name("");
  app.add_option("-t,--target", request.targets,
                 "A processor or GPU to make code for; repeat it for several (default: native).\n"
                 "Or xillybus alone, to make logic for the FPGA")
      ->type_name("TARGET")
      ->allow_extra_args(false);
  app.add_option("-b,--build-options", request.options, "As for clBuildProgram")
      ->type_name("OPTIONS")
      ->join(' ');
  app.add_option("-o,--output", request.output, "The program binary to write, or for xillybus the folder")
      ->type_name("OUT");
  app.add_flag("--general", request.general,
               "Make only the code that serves every launch: smaller, and often slower");
  app.add_option("-k,--kernel", request.kernels,
                 "A kernel that xillybus turns into logic; repeat it for several (default: all)")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--lanes", request.lanes,
                 "For xillybus: make engines of this many lanes, and unroll only short loops\nand those with "
                 "a pragma (default: whatever is fastest and fits)")
      ->type_name("N")
      ->check(CLI::Range(1, 64));
  app.add_option("--local-bytes", request.local_bytes,
                 "For xillybus: the room for each local argument (default: 32768)")
      ->type_name("N")
      ->check(CLI::Range(logic_local_bytes, logic_most_local_bytes));
  app.add_option("--sizing", request.sizing,
                 "How xillybus checks that the design fits: by Yosys where it is installed (default),\n"
                 "by an estimate, or not at all, for the simulator")
      ->type_name("HOW")
      ->check(CLI::IsMember(sizings()));
  app.add_option("--depfile", request.dependency_file, "Also write a Make rule that names the included files")
      ->type_name("FILE");
  app.add_flag("-l,--list-targets", request.list_targets, "List the targets");
  app.add_option("--describe", request.binary_to_describe, "Show what a program binary holds")
      ->type_name("BINARY");
}

void check_paths(const Request& request) {
  if (request.files.empty()) throw std::runtime_error("no input files: see --help");
  if (request.output.empty()) throw std::runtime_error("no output: name one with -o");
  for (const std::string& file : request.files) {
    for (const std::string& output : {request.output, request.dependency_file}) {
      std::error_code missing;
      if (std::filesystem::equivalent(file, output, missing)) {
        throw std::runtime_error("the output would overwrite the source " + file);
      }
    }
  }
}

void compile(const Request& request) {
  check_paths(request);
  Sources sources(request.files, request.options);
  const size_t for_logic = std::ranges::count(request.targets, logic_target);
  if (for_logic == 0) {
    if (!request.kernels.empty() || request.lanes != 0 || request.local_bytes != logic_local_bytes)
      throw std::runtime_error("--kernel, --lanes and --local-bytes are for --target xillybus");
    write_file(request.output, make_program_binary(sources, request.targets, request.general));
  } else if (for_logic == request.targets.size()) {
    make_logic_folder(sources, {.folder = request.output,
                                .sizing = sizings().at(request.sizing),
                                .kernels = request.kernels,
                                .lanes = request.lanes,
                                .local_argument_bytes = request.local_bytes});
  } else {
    throw std::runtime_error("xillybus makes a folder and processors a binary: give them separate commands");
  }
  if (!request.dependency_file.empty())
    write_file(request.dependency_file, sources.dependency_rule(request.output));
}

int run(int count, char** arguments) {
  CLI::App app("Compiles OpenCL C and SPIR-V ahead of time, for clCreateProgramWithBinary or into logic.",
               "tandem-cc");
  Request request;
  declare_options(app, request);
  CLI11_PARSE(app, count, arguments);
  if (request.list_targets) {
    print_binary_targets();
    std::printf("%-20s the FPGA of a Zedboard, as Verilog\n", logic_target);
  } else if (!request.binary_to_describe.empty()) {
    print_description(read_file(request.binary_to_describe));
  } else {
    compile(request);
  }
  return 0;
}

}  // namespace
}  // namespace tandem::cc

int main(int count, char** arguments) {
  try {
    return tandem::cc::run(count, arguments);
  } catch (const tandem::cc::BuildFailed&) {
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem-cc: error: %s\n", error.what());
    return 1;
  }
}
