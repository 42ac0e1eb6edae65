#include "core/kernel.hpp"

#include <algorithm>
#include <cstring>

#include "binary/cpu_abi.hpp"

namespace tandem {
namespace {

bool same_signature(const KernelInfo& a, const KernelInfo& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const ArgumentInfo& x, const ArgumentInfo& y) {
    return x.kind == y.kind && (x.kind != ArgumentKind::value || x.size == y.size);
  });
}

size_t value_bytes(const ArgumentInfo& argument) {
  switch (argument.kind) {
    case ArgumentKind::value: return argument.size;
    case ArgumentKind::sampler: return sizeof(uint32_t);
    case ArgumentKind::image: return cpu::image_descriptor_bytes;
    default: return 0;
  }
}

Access access_of(const ArgumentInfo& argument, const Memory& memory) {
  const bool only_reads = argument.kind == ArgumentKind::image
                              ? argument.access == ImageAccess::read_only
                              : argument.kind == ArgumentKind::constant_pointer;
  return only_reads || (memory.flags() & CL_MEM_READ_ONLY) ? Access::read : Access::update;
}

[[noreturn]] void fail_argument(const KernelInfo& kernel, size_t index, const char* problem) {
  fail(CL_INVALID_KERNEL_ARGS, "argument " + std::to_string(index) + " (" + kernel.arguments[index].name +
                                   ") of " + kernel.name + problem);
}

}  // namespace

Kernel::Kernel(Program& program, std::string_view name) : program_(program) {
  program.any_executable();
  bool missing_somewhere = false;
  for (const Ref<Device>& device : program.devices()) {
    std::shared_ptr<Executable> executable = program.executable(*device);
    if (!executable) continue;
    const std::span<const KernelInfo> kernels = listed_kernels(*executable);
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
    if (found == kernels.end()) {
      missing_somewhere = true;
      continue;
    }
    builds_.push_back(
        {device.get(), std::move(executable), static_cast<size_t>(found - kernels.begin()), &*found});
    require(same_signature(*found, info()), CL_INVALID_KERNEL_DEFINITION,
            "the kernel's arguments differ between the program's devices");
  }
  if (builds_.empty()) fail(CL_INVALID_KERNEL_NAME, "the program has no kernel named " + std::string(name));
  require(!missing_somewhere || program.origin() == Program::Origin::builtin, CL_INVALID_KERNEL_DEFINITION,
          "some of the program's devices lack the kernel");

  size_t position = 0;
  for (const ArgumentInfo& argument : info().arguments) {
    state_.slots.push_back({position, value_bytes(argument)});
    position += value_bytes(argument);
  }
  state_.values.resize(position);
  program.attach_kernel();
}

Ref<Kernel> Kernel::clone() const {
  Ref<Kernel> copy = make<Kernel>(*program_, info().name);
  copy->state_ = state_;
  return copy;
}

const Kernel::Build& Kernel::build_for(const Device& device) const {
  for (const Build& build : builds_) {
    if (build.device == &device) return build;
  }
  require(device.parent() != nullptr, CL_INVALID_PROGRAM_EXECUTABLE,
          "the kernel is not built for the device");
  return build_for(*device.parent());
}

void Kernel::set_bytes(size_t index, std::span<const std::byte> bytes) {
  Slot& slot = state_.slots[index];
  std::ranges::copy(bytes, state_.values.begin() + slot.position);
  slot.is_set = true;
}

void Kernel::set_local(size_t index, size_t bytes) {
  state_.slots[index].size = bytes;
  state_.slots[index].is_set = true;
}

void Kernel::set_memory(size_t index, Memory* memory) {
  Slot& slot = state_.slots[index];
  slot = {slot.position, slot.size, true, memory};
  if (!memory) return;
  slot.lifeline = memory->lifeline();
  set_bytes(index, memory->descriptor());
}

void Kernel::set_svm_pointer(size_t index, const void* pointer) {
  set_memory(index, nullptr);
  if (!pointer) return;
  const auto allocation = context().svm().find(pointer);
  Slot& slot = state_.slots[index];
  if (allocation) slot.allocation = {allocation->start, allocation->size};
  slot.svm =
      host_span(pointer, allocation && allocation->start == pointer ? allocation->size : 0, Access::update);
#ifndef TANDEM_SMALL
  if (allocation) slot.svm_home = allocation->home;
#endif
}

bool Kernel::has_all_arguments() const { return std::ranges::all_of(state_.slots, &Slot::is_set); }

std::vector<Ref<Memory>> Kernel::memory_arguments() const {
  std::vector<Ref<Memory>> objects;
  for (const Slot& slot : state_.slots) {
    if (!slot.lifeline.expired()) objects.emplace_back(slot.memory);
  }
  return objects;
}

uint64_t Kernel::local_bytes(const KernelInfo& info) const {
  uint64_t total = info.local_bytes;
  for (size_t i = 0; i < state_.slots.size(); ++i) {
    if (info.arguments[i].kind != ArgumentKind::local_pointer) continue;
    if (__builtin_add_overflow(total, state_.slots[i].size, &total)) return UINT64_MAX;
  }
  return total;
}

Launch Kernel::launch(const Build& build, const Range& range) const {
  Launch launch{build.executable, build.index, range, {}, state_.values};
  launch.arguments.reserve(state_.slots.size());
  for (size_t i = 0; i < state_.slots.size(); ++i) {
    const Slot& slot = state_.slots[i];
    if (!slot.is_set) fail_argument(info(), i, " is not set");
    if (!slot.memory) {
      require(!slot.svm.host || build.device->traits().svm, CL_INVALID_OPERATION,
              "an argument is in shared virtual memory, which the device lacks");
      if (is_full_build && slot.svm_home && slot.svm_home != build.device)
        fail_argument(info(), i, " points into the memory of another device");
      launch.arguments.push_back({slot.svm, slot.position, slot.size, {}, {}, slot.allocation});
      continue;
    }
    if (slot.lifeline.expired()) fail_argument(info(), i, " was released after it was set");
    const ArgumentInfo& declared = build.info->arguments[i];
    const Access access = access_of(declared, *slot.memory);
    launch.arguments.push_back({slot.memory->span(0, slot.memory->size(), access), slot.position, slot.size});
    if (declared.access == ImageAccess::write_only && !slot.memory->is_pipe())
      launch.arguments.back().read = {.size = 0};
  }
  return launch;
}

}  // namespace tandem
