#include "devices/xillybus/programs.hpp"

#include <algorithm>

#include "core/compiler.hpp"

namespace tandem::xillybus {
namespace {

constexpr const char* remedy =
    "To make logic for this program, save its source as kernels.cl and run, with its build options after "
    "-b:\n"
    "  tandem-cc --target xillybus kernels.cl -o bitstream\n"
    "Then simulate it with \"tandem-sim --bitstream bitstream -- COMMAND\", or follow bitstream/README.md to "
    "load it on the board.";

const LogicKernel* named(const Board& board, const std::string& name) {
  const auto found = std::ranges::find_if(
      board.kernels(), [&](const LogicKernel& kernel) { return kernel.info.name == name; });
  return found == board.kernels().end() ? nullptr : &*found;
}

// The hash covers this too, but a manifest can be edited.
bool same_arguments(const KernelInfo& first, const KernelInfo& second) {
  return std::ranges::equal(
      first.arguments, second.arguments, [](const ArgumentInfo& a, const ArgumentInfo& b) {
        const bool is_value = a.kind == ArgumentKind::value;
        return is_value == (b.kind == ArgumentKind::value) && (!is_value || a.size == b.size);
      });
}

std::string hash_of(const Module& module, const KernelInfo& kernel) {
  require(compiler_available(), CL_BUILD_PROGRAM_FAILURE,
          "without the compiler, the logic's kernels are reached through clCreateProgramWithBuiltInKernels");
  try {
    return shared_compiler().logic_hash(module, kernel);
  } catch (const std::runtime_error& refusal) {
    fail(CL_BUILD_PROGRAM_FAILURE, std::string("the program cannot run in the logic:\n") + refusal.what());
  }
}

}  // namespace

std::shared_ptr<Executable> match_module(const Board& board, const Module& module) {
  auto program = std::make_shared<LogicProgram>();
  std::string missing;
  for (const KernelInfo& kernel : module.kernels) {
    const std::string hash = hash_of(module, kernel);
    const auto found = std::ranges::find_if(board.kernels(), [&](const LogicKernel& held) {
      return held.hash == hash && same_arguments(held.info, kernel);
    });
    if (found == board.kernels().end()) {
      missing += "the loaded logic does not hold the kernel '" + kernel.name + "'" +
                 (named(board, kernel.name) ? ": its kernel of that name computes something else\n" : "\n");
      continue;
    }
    program->infos.push_back(kernel);
    program->logic.push_back(&*found);
  }
  if (!missing.empty()) fail(CL_BUILD_PROGRAM_FAILURE, missing + remedy);
  return program;
}

std::shared_ptr<Executable> match_names(const Board& board, std::span<const std::string> names) {
  auto program = std::make_shared<LogicProgram>();
  for (const std::string& name : names) {
    const LogicKernel* kernel = named(board, name);
    if (!kernel) fail(CL_INVALID_VALUE, "the loaded logic has no kernel " + name);
    program->infos.push_back(kernel->info);
    program->logic.push_back(kernel);
  }
  return program;
}

}  // namespace tandem::xillybus
