#include "core/program.hpp"

#include <algorithm>

#include "binary/archive.hpp"
#include "binary/container.hpp"
#include "binary/special_kernels.hpp"
#include "binary/spirv.hpp"
#include "core/compiler.hpp"
#include "core/log.hpp"
#include "core/program_search.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

std::string with_extra_flags(const std::string& options) {
  const std::string& extra = settings().extra_build_flags;
  return options + (options.empty() || extra.empty() ? "" : " ") + extra;
}

BuildStatus adopt(BuildResult result, DeviceBuild& build) {
  build.log = std::move(result.log);
  if (result.status == BuildStatus::success) {
    build.module = std::make_shared<const Module>(std::move(result.module));
  }
  return result.status;
}

BuildStatus load_executable(const Device& device, DeviceBuild& build) {
  try {
    build.executable = device.driver().load(build.module);
    build.log += build.executable->build_notes();
    return BuildStatus::success;
  } catch (const Error& error) {
    build.log += std::string("error: ") + error.what() + "\n";
    return BuildStatus::failure;
  }
}

// The objects and libraries that the inputs hold for the device: one from each, or none at all.
std::vector<std::shared_ptr<const Module>> link_inputs(std::span<const Ref<Program>> inputs,
                                                       const Device& device) {
  std::vector<std::shared_ptr<const Module>> modules;
  for (const Ref<Program>& input : inputs) {
    if (!input->has_device(device)) continue;
    DeviceBuild build = input->build_for(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "an input is still being compiled");
    if (build.module && build.module->kind != ModuleKind::executable)
      modules.push_back(std::move(build.module));
  }
  require(modules.empty() || modules.size() == inputs.size(), CL_INVALID_OPERATION,
          "only some of the inputs hold a compiled object or a library for a device");
  return modules;
}

}  // namespace

Program::Program(Context& context, Origin origin, Devices devices, std::vector<DeviceBuild> builds,
                 std::string source)
    : context_(context),
      origin_(origin),
      devices_(std::move(devices)),
      source_(std::move(source)),
      builds_(std::move(builds)) {
  builds_.resize(devices_.size());
  try {
    // IL needs the compiler. Saying so here keeps its parser out of a build without one.
    if (origin_ == Origin::il && compiler_available()) il_ = std::make_unique<spirv::Specializable>(source_);
  } catch (const FormatError& error) {
    fail(CL_INVALID_VALUE, error.what());
  }
}

Program::~Program() = default;

void Program::specialize(cl_uint spec_id, size_t size, const void* value) {
  require(il_ != nullptr, CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
  const size_t own_size = il_->size_of(spec_id);
  if (own_size == 0) fail(CL_INVALID_SPEC_ID, "no constant has the SpecId " + std::to_string(spec_id));
  if (size != own_size) fail(CL_INVALID_VALUE, "the constant has " + std::to_string(own_size) + " bytes");
  require(value != nullptr, CL_INVALID_VALUE, "spec_value is null");
  const std::lock_guard lock(mutex_);
  il_->set(spec_id, value);
}

size_t Program::index_of(const Device& device) const {
  for (const Device* each = &device; each; each = each->parent()) {
    for (size_t index = 0; index < devices_.size(); ++index) {
      if (devices_[index].get() == each) return index;
    }
  }
  return devices_.size();
}

DeviceBuild Program::build_for(const Device& device) const {
  require(has_device(device), CL_INVALID_DEVICE, "the device is not one of the program's");
  const std::lock_guard lock(mutex_);
  return builds_[index_of(device)];
}

std::shared_ptr<Executable> Program::executable(const Device& device) const {
  const std::lock_guard lock(mutex_);
  for (const Device* each = &device; each; each = each->parent()) {
    const size_t index = index_of(*each);
    if (index < builds_.size() && builds_[index].executable) return builds_[index].executable;
  }
  return nullptr;
}

std::shared_ptr<Executable> Program::any_executable() const {
  const std::lock_guard lock(mutex_);
  for (const DeviceBuild& build : builds_) {
    if (build.executable) return build.executable;
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

// Claims the devices' builds, each once.
std::vector<size_t> Program::begin(const Devices& devices) {
  const std::lock_guard lock(mutex_);
  require(kernel_count_ == 0, CL_INVALID_OPERATION, "release the program's kernels before building it again");
  std::vector<size_t> indices;
  for (const Ref<Device>& device : devices) {
    const size_t index = index_of(*device);
    require(index < builds_.size(), CL_INVALID_DEVICE, "a device is not one of the program's");
    require(builds_[index].status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an earlier build has not finished");
    if (std::ranges::find(indices, index) == indices.end()) indices.push_back(index);
  }
  // A build for a device serves its sub-devices too.
  for (size_t index = 0; index < devices_.size(); ++index) {
    const bool is_free = builds_[index].status != CL_BUILD_IN_PROGRESS && !std::ranges::count(indices, index);
    const auto is_ancestor = [&](const Ref<Device>& device) { return devices_[index]->is_part_of(*device); };
    if (is_free && std::ranges::any_of(devices, is_ancestor)) indices.push_back(index);
  }
  for (const size_t index : indices) {
    builds_[index].status = CL_BUILD_IN_PROGRESS;
    builds_[index].executable = nullptr;
  }
  return indices;
}

cl_int Program::run(const Devices& devices, const std::string& options, const ErrorCodes& codes,
                    const Step& step) {
  const ForkDelay delay;
  cl_int first_error = CL_SUCCESS;
  for (const size_t index : begin(devices)) {
    const Device& device = *devices_[index];
    DeviceBuild build;
    cl_int code = CL_SUCCESS;
    try {
      build.options = options;
      BuildStatus status = step(device, build);
      if (status == BuildStatus::success && build.module->kind == ModuleKind::executable) {
        status = load_executable(device, build);
      }
      if (status == BuildStatus::invalid_options) code = codes.invalid_options;
      if (status == BuildStatus::failure) code = codes.failure;
      if (status == BuildStatus::no_compiler) code = codes.no_compiler;
    } catch (...) {
      code = report_current_exception("building a program");
    }
    if (code != CL_SUCCESS)
      log(Topic::error, "build for %s: %s", device.traits().name.c_str(), build.log.c_str());
    if (first_error == CL_SUCCESS) first_error = code;

    const std::lock_guard lock(mutex_);
    build.status = code == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    // A binary outlasts a failed build.
    if (code != CL_SUCCESS) build.module = origin_ == Origin::binary ? builds_[index].module : nullptr;
    builds_[index] = std::move(build);
  }
  return first_error;
}

SourceFile Program::compiler_input(const std::string& options) const {
  if (il_) {
    const std::lock_guard lock(mutex_);
    return {"<SPIR-V>", il_->bytes()};
  }
  const bool is_for_debugger = std::ranges::count(split(with_extra_flags(options), ' '), "-g") != 0;
  return {(is_for_debugger ? save_source(source_) : std::nullopt).value_or("<source>"), source_};
}

Program::Step Program::compile_step(ModuleKind kind, const std::string& options,
                                    std::vector<SourceFile> headers) const {
  CompileJob job{compiler_input(options), std::move(headers), with_extra_flags(options), {}, kind};
  // Devices with the same dialect share one compilation.
  return [job = std::move(job), last = DeviceBuild()](const Device& device, DeviceBuild& build) mutable {
    if (!device.traits().compiles_source) {
      build.log = "error: this device takes only binaries and built-in kernels\n";
      return BuildStatus::no_compiler;
    }
    if (!compiler_available() && job.kind == ModuleKind::executable &&
        !device.traits().offline_target.empty()) {
      return adopt(find_built_program(job.source.text, job.options, device), build);
    }
    Dialect dialect = dialect_of(device.traits());
    if (last.module && dialect == job.dialect) {
      build = last;
      return BuildStatus::success;
    }
    job.dialect = std::move(dialect);
    const BuildStatus status = adopt(shared_compiler().compile(job), build);
    last = build;
    return status;
  };
}

cl_int Program::build(const Devices& devices, const char* given_options) {
  constexpr ErrorCodes codes{CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILER_NOT_AVAILABLE};
  const std::string options = given_options ? given_options : "";
  if (origin_ == Origin::source || origin_ == Origin::il) {
    const cl_int code = run(devices, options, codes, compile_step(ModuleKind::executable, options, {}));
    offers_argument_info_ =
        il_ || !given_options || with_extra_flags(options).find("-cl-kernel-arg-info") != std::string::npos;
    return code;
  }
  require(origin_ == Origin::binary, CL_INVALID_OPERATION,
          "a linked program or one of built-in kernels needs no build");
  return run(devices, options, codes, [&](const Device& device, DeviceBuild& build) {
    build.module = build_for(device).module;
    if (build.module->kind == ModuleKind::executable) return BuildStatus::success;
    const Module* const input = build.module.get();
    return adopt(shared_compiler().link({&input, 1}, with_extra_flags(options)), build);
  });
}

cl_int Program::compile(const Devices& devices, const std::string& options, std::vector<SourceFile> headers) {
  constexpr ErrorCodes codes{CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE,
                             CL_COMPILER_NOT_AVAILABLE};
  require(origin_ == Origin::source || origin_ == Origin::il, CL_INVALID_OPERATION,
          "the program has no source or IL to compile");
  return run(devices, options, codes, compile_step(ModuleKind::object, options, std::move(headers)));
}

cl_int Program::link(std::span<const Ref<Program>> inputs, const std::string& options) {
  constexpr ErrorCodes codes{CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, CL_LINKER_NOT_AVAILABLE};
  Devices devices;
  for (const Ref<Device>& device : devices_) {
    if (!link_inputs(inputs, *device).empty()) devices.push_back(device);
  }
  require(!devices.empty(), CL_INVALID_OPERATION, "the inputs hold no compiled object or library");
  return run(devices, options, codes, [&](const Device& device, DeviceBuild& build) {
    const auto owners = link_inputs(inputs, device);
    std::vector<const Module*> modules(owners.size());
    std::ranges::transform(owners, modules.begin(), [](const auto& owner) { return owner.get(); });
    return adopt(shared_compiler().link(modules, with_extra_flags(options)), build);
  });
}

std::span<const KernelInfo> listed_kernels(const Executable& executable) {
  return is_full_build ? own_kernels(executable.kernels()) : executable.kernels();
}

std::shared_ptr<const Module> open_binary(std::string_view binary, const Device& device) {
  try {
    for (Module& module : read_container(binary)) {
      if (module.address_bits != device.traits().address_bits) continue;
      device.driver().check_binary(module);
      return std::make_shared<const Module>(std::move(module));
    }
  } catch (const FormatError& error) {
    fail(CL_INVALID_BINARY, error.what());
  }
  fail(CL_INVALID_BINARY, "the program binary holds nothing for a device with " +
                              std::to_string(device.traits().address_bits) + "-bit addresses");
}

}  // namespace tandem
