#include "devices/cuda/program.hpp"

#include <algorithm>

#include "binary/digest.hpp"
#include "compiler/ptx/requests.hpp"
#include "core/compiler.hpp"
#include "core/log.hpp"

namespace tandem::cuda {
namespace {

// The key of machine code in the kernel cache.
struct AssemblyRequest {
  static constexpr const char* name = "cuda.assembly";
  using Reply = std::string;

  std::string text;  // its digest
  unsigned capability = 0;
  int driver_version = 0;
};

void fields(Archive& archive, AssemblyRequest& request) {
  archive(request.text, request.capability, request.driver_version);
}

// Needs the GPU to be current.
std::string assemble(Gpu& gpu, const std::string& text) {
  char log[2048] = {};
  const JitOption options[] = {JitOption::error_log, JitOption::error_log_bytes};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
  LinkHandle handle = nullptr;
  check(api().create_link(std::size(options), options, values, &handle), "start its assembler");
  const Owned<LinkHandle, &Library::destroy_link> link(handle, {&gpu});

  const char* code = nullptr;
  size_t bytes = 0;
  Result result =
      api().add_to_link(handle, ptx_input, text.c_str(), text.size() + 1, "kernel", 0, nullptr, nullptr);
  if (result == Result::success) result = api().complete_link(handle, &code, &bytes);
  if (result != Result::success && log[0])
    fail(CL_OUT_OF_RESOURCES, std::string("NVIDIA's assembler says: ") + log);
  check(result, "assemble the code");
  return {code, bytes};
}

void give_memory(const Gpu& gpu, FunctionHandle function) {
  constexpr int max_private_bytes = 511 << 10;
  int bytes = 0;
  check(api().function_attribute(&bytes, FunctionAttribute::private_bytes, function), "describe the kernel");
  if (bytes > max_private_bytes) {
    fail(CL_OUT_OF_RESOURCES, "a work-item has " + std::to_string(bytes) +
                                  " bytes of private memory, and the GPU allows " +
                                  std::to_string(max_private_bytes));
  }
  check(api().set_function_attribute(function, FunctionAttribute::max_dynamic_shared_bytes,
                                     static_cast<int>(gpu.attribute(Attribute::max_shared_bytes))),
        "give the kernel local memory");
}

const MachineCode* best_machine_code(const Gpu& gpu, const Module& module) {
  // Another compiler's code may have faults that this one has lost.
  if (compiler_available() && module.compiler != compiler_identity()) return nullptr;
  for (size_t index = std::size(ptx::architectures); index-- > 0;) {
    const unsigned architecture = ptx::architectures[index];
    const auto found =
        std::ranges::find(module.machine_code, ptx::target_of(architecture), &MachineCode::target);
    if (architecture <= gpu.capability() && found != module.machine_code.end()) return &*found;
  }
  return nullptr;
}

}  // namespace

Program::Program(Gpu& gpu, std::shared_ptr<const Module> module)
    : gpu_(gpu),
      module_(std::move(module)),
      precompiled_(best_machine_code(gpu, *module_)),
      states_(module_->kernels.size()) {
  for (size_t i = 0; i < states_.size(); ++i) {
    const KernelInfo& kernel = module_->kernels[i];
    states_[i].offsets = cpu::argument_offsets(kernel.arguments);
    if (kernel.required_sub_group_size > ptx::warp_size) {
      fail(CL_BUILD_PROGRAM_FAILURE, "kernel '" + kernel.name + "' requires sub-groups of " +
                                         std::to_string(kernel.required_sub_group_size) +
                                         ", and those of the GPU have at most 32");
    }
  }
  if (module_->variable_bytes == 0) return;
  try {
    const Current current(gpu_);
    variables_ =
        load_text(precompiled_ ? precompiled_->data_object
                               : generate(*module_, ptx::DataRequest{ptx::target_name(gpu_.architecture())}));
  } catch (const std::runtime_error& error) {
    fail(CL_BUILD_PROGRAM_FAILURE, error.what());
  }
}

void Program::check_binary(const Gpu& gpu, const Module& module) {
  if (compiler_available() || best_machine_code(gpu, module)) return;
  fail(CL_INVALID_BINARY,
       "the compiler is not installed, and the binary has no code for this GPU: make it with tandem-cc "
       "--target " +
           ptx::target_name(gpu.architecture()));
}

OwnedModule Program::load_text(const std::string& text) const {
  AssemblyRequest request{digest(text), gpu_.capability()};
  check(api().driver_version(&request.driver_version), "tell its version");
  // Not under the program, so that kernels which come out the same share the entry.
  const std::string code = cached(Module{}, request, [&] { return assemble(gpu_, text); });
  ModuleHandle module = nullptr;
  check(api().load_module(&module, code.c_str()), "load the code");
  return {module, {&gpu_}};
}

void Program::link_variables(ModuleHandle module, const std::vector<std::string>& symbols) const {
  if (symbols.empty()) return;
  const auto address_in = [](ModuleHandle owner, const char* symbol) {
    std::byte* address = nullptr;
    check(api().find_variable(&address, nullptr, owner, symbol), "find a variable");
    return address;
  };
  std::vector<std::byte*> addresses;
  addresses.reserve(symbols.size());
  for (const std::string& symbol : symbols) addresses.push_back(address_in(variables_.get(), symbol.c_str()));
  upload(gpu_, address_in(module, ptx::addresses_symbol), addresses.data(),
         std::span(addresses).size_bytes());
}

std::unique_ptr<LoadedKernel> Program::load(const KernelInfo& kernel, const cpu::Variant& launch) const {
  auto loaded = std::make_unique<LoadedKernel>();
  try {
    const cpu::KernelCode* stored = precompiled_ ? best_variant(*precompiled_, kernel, launch) : nullptr;
    loaded->offered = launch;
    loaded->code =
        stored ? *stored
               : cpu::generate_variant(
                     *module_, ptx::KernelRequest{kernel, ptx::target_name(gpu_.architecture()), launch});
    auto object = decode<ptx::Object>(std::exchange(loaded->code.object, {}));
    require(object.uses.size() == kernel.arguments.size(), CL_OUT_OF_RESOURCES,
            "the code is for other arguments");
    const Current current(gpu_);
    loaded->module = load_text(object.text);
    link_variables(loaded->module.get(), object.variables);
    check(api().find_function(&loaded->function, loaded->module.get(), object.entry.c_str()),
          "find the kernel");
    give_memory(gpu_, loaded->function);
    loaded->uses = std::move(object.uses);
    loaded->prints = object.prints;
    loaded->walks_columns = object.walks_columns;
  } catch (const std::runtime_error& error) {
    fail(CL_OUT_OF_RESOURCES, "no code could be made for kernel " + kernel.name + ": " + error.what());
  }
  const cpu::Variant& assumed = loaded->code.assumes;
  log(Topic::llvm, "loaded kernel %s for the GPU: compact %d, disjoint %d, group %ux%ux%u, %zu known words",
      kernel.name.c_str(), assumed.compact, assumed.disjoint, assumed.group_size[0], assumed.group_size[1],
      assumed.group_size[2], assumed.known_words.size());
  return loaded;
}

const LoadedKernel& Program::code(size_t kernel, const cpu::Variant& launch) {
  cpu::VariantList& variants = states_[kernel].variants;
  const cpu::LoadedVariant* found = variants.find(launch);
  if (!found)
    found = &variants.add(launch,
                          [&](const cpu::Variant& wanted) { return load(module_->kernels[kernel], wanted); });
  return static_cast<const LoadedKernel&>(*found);
}

}  // namespace tandem::cuda
