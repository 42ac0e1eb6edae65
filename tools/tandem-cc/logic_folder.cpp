#include "logic_folder.hpp"

#include <cstdio>

#include "binary/container.hpp"
#include "binary/logic_target.hpp"
#include "compiler/rtl/requests.hpp"
#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/platform.hpp"

namespace tandem::cc {
namespace {

Dialect logic_dialect(bool has_double) {
  DeviceTraits traits;
  traits.extensions.assign(std::begin(logic_extensions), std::end(logic_extensions));
  traits.extensions.emplace_back(logic_half_extension);
  if (has_double) traits.extensions.insert(traits.extensions.end(), {"cl_khr_fp64", "__opencl_c_fp64"});
  traits.address_bits = logic_address_bits;
  traits.embedded_profile = true;
  return dialect_of(traits);
}

// A host without the compiler finds the program's kernels in the logic by these hashes.
std::string logic_binary(Module program, const bitstream::Job& job) {
  MachineCode logic{.target = {logic_triple, logic_target, ""}};
  for (const KernelInfo& kernel : program.kernels) {
    const std::string hash = is_chosen(job, kernel) ? generate(program, rtl::HashRequest{kernel}) : "";
    logic.kernels.push_back({kernel.name, {.object = hash}});
  }
  program.machine_code = {std::move(logic)};
  program.compiler = compiler_identity();
  return write_container({&program, 1});
}

}  // namespace

void make_logic_folder(Sources& sources, bitstream::Job job) {
  // The generator then refuses the kernels that use it, with their other obstacles, and takes the rest.
  const bool needs_double =
      !sources.compile_in(logic_dialect(false)) && sources.compile_in(logic_dialect(true));
  const std::vector<Module> programs = sources.build_apart_or_together(logic_dialect(needs_double));
  job.programs = programs;
  job.shell = share_directory() + "/shell";
  try {
    std::fputs(bitstream::write_folder(job).c_str(), stdout);
  } catch (const bitstream::Refusal& refusal) {
    std::fprintf(stderr, "%s\n", refusal.what());
    throw BuildFailed();
  }
  for (size_t i = 0; i < programs.size(); ++i) {
    const std::string number = programs.size() == 1 ? "" : std::to_string(i + 1);
    write_file(job.folder.string() + "/program" + number + ".bin", logic_binary(programs[i], job));
  }
}

}  // namespace tandem::cc
