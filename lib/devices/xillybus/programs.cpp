#include "devices/xillybus/programs.hpp"

#include <algorithm>

#include "binary/logic_target.hpp"
#include "compiler/rtl/requests.hpp"
#include "core/back_ends.hpp"
#include "core/compiler.hpp"
#include "core/settings.hpp"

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

bool share_a_hash(const std::string& first, const std::string& second) {
  const std::vector<std::string> hashes = split(first, ' ');
  return std::ranges::find_first_of(hashes, split(second, ' ')) != hashes.end();
}

// `hashes` are those of the kernel that the program wants.
LogicKernel standing_for(LogicKernel held, const std::string& hashes) {
  const std::vector<std::string> own = split(held.hash, ' ');
  for (const std::string& hash : split(hashes, ' ')) {
    if (held.is_engine() && !hash.starts_with("1:") && std::ranges::count(own, hash) != 0) {
      held.rows = Rows::by_logic;
      break;
    }
    if (hash.starts_with(hash_of_equal_rows)) held.rows = Rows::one_by_one;
    if (hash.starts_with(hash_of_joined_rows)) held.rows = Rows::joined;
  }
  return held;
}

const std::string* stored_hash(const Module& module, const KernelInfo& kernel) {
  for (const MachineCode& machine_code : module.machine_code) {
    for (const NamedCode& each : machine_code.kernels) {
      if (machine_code.target.triple == logic_triple && each.kernel == kernel.name) return &each.code.object;
    }
  }
  return nullptr;
}

std::string hash_of(const Module& module, const KernelInfo& kernel) {
  if (const std::string* hash = stored_hash(module, kernel)) return *hash;
  try {
    return generate(module, rtl::HashRequest{kernel});
  } catch (const std::runtime_error& refusal) {
    fail(CL_BUILD_PROGRAM_FAILURE, std::string("the program cannot run in the logic:\n") + refusal.what());
  }
}

}  // namespace

void require_hashes(const Module& module) {
  const auto has_hash = [&](const KernelInfo& kernel) { return stored_hash(module, kernel) != nullptr; };
  require(compiler_available() || std::ranges::all_of(module.kernels, has_hash), CL_INVALID_BINARY,
          "the compiler is not installed, and the binary names no logic: "
          "use the one in the folder from tandem-cc --target xillybus");
}

std::shared_ptr<Executable> match_module(const Board& board, const Module& module) {
  auto program = std::make_shared<LogicProgram>();
  std::string missing;
  for (const KernelInfo& kernel : module.kernels) {
    const std::string hash = hash_of(module, kernel);
    const auto found = std::ranges::find_if(board.kernels(), [&](const LogicKernel& held) {
      return share_a_hash(held.hash, hash) && same_arguments(held.info, kernel);
    });
    if (found == board.kernels().end()) {
      missing += "the loaded logic does not hold the kernel '" + kernel.name + "'" +
                 (named(board, kernel.name) ? ": its kernel of that name computes something else\n" : "\n");
      continue;
    }
    program->infos.push_back(kernel);
    program->logic.push_back(standing_for(*found, hash));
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
    program->logic.push_back(standing_for(*kernel, kernel->hash));
    if (kernel->is_engine()) program->logic.back().rows = Rows::by_logic;  // even without a hash
  }
  return program;
}

}  // namespace tandem::xillybus
