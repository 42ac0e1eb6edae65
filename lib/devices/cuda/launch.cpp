#include "devices/cuda/launch.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "binary/image_descriptor.h"
#include "binary/printf_buffer.h"
#include "binary/use_abi.hpp"
#include "devices/common/printf.hpp"
#include "devices/common/variant.hpp"
#include "devices/cuda/geometry.hpp"
#include "devices/cuda/memory.hpp"
#include "devices/cuda/program.hpp"

namespace tandem::cuda {
namespace {

size_t aligned(size_t bytes) {
  return (bytes + cpu::memory_alignment - 1) / cpu::memory_alignment * cpu::memory_alignment;
}

// Where the whole memory object starts in host memory.
std::byte* root_of(const Span& span) { return span.host - span.offset; }

// A buffer in the GPU's memory is always aligned, and so is a copy that we make of one.
bool is_aligned(const Argument& argument) {
  const Span& span = argument.memory;
  return reinterpret_cast<uintptr_t>(root_of(span)) % cpu::memory_alignment == 0 ||
         (span.owner && reach_of(span.host) == Reach::pageable);
}

// The compiler keeps those that decide a loop or a division. With too many sets of words a kernel loses all
// of them, so one with images is offered only its formats.
void offer_values(cpu::Variant& variant, const KernelInfo& kernel, std::span<const size_t> offsets,
                  const Launch& launch) {
  if (!variant.known_words.empty() || !settings().specialize_launches) return;
  variant.known_words.reserve(kernel.arguments.size());
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ArgumentInfo& argument = kernel.arguments[i];
    if (argument.kind != ArgumentKind::value || argument.size != sizeof(uint32_t) ||
        argument.type_name == "float")
      continue;
    cpu::KnownWord& word = variant.known_words.emplace_back();
    word.offset = offsets[i];
    std::memcpy(&word.value, &launch.values[launch.arguments[i].position], sizeof word.value);
  }
}

// Every device has a copy of the host's one table, for good.
const cpu::SrgbTables* on_device(Gpu& gpu, const cpu::SrgbTables& tables) {
  static std::mutex mutex;
  static auto& copies = *new std::map<const Gpu*, std::byte*>;
  const Current current(gpu);
  const std::lock_guard lock(mutex);
  if (!copies.contains(&gpu)) {
    std::byte* copy = nullptr;
    check(api().allocate(&copy, sizeof tables), "allocate");
    upload(gpu, copy, &tables, sizeof tables);
    copies[&gpu] = copy;
  }
  return reinterpret_cast<const cpu::SrgbTables*>(copies[&gpu]);
}

class LaunchPlan final : public Plan {
 public:
  LaunchPlan(Gpu& gpu, const Launch& launch, const LoadedKernel& kernel, std::span<const size_t> offsets,
             const Size3& block)
      : kernel(kernel),
        launch_(launch),
        info_(launch.executable->kernels()[launch.kernel]),
        offsets_(offsets),
        block_(block),
        parameter_(1 + (offsets.back() + sizeof(ptx::Grid) - 1) / sizeof(ptx::Grid)),
        local_bytes_(aligned(kernel.code.local_bytes)) {
    const Size3& global = launch.range.global;
    cpu::WorkGroup& range = parameter_[0].range;
    range.dimensions = launch.range.dimensions;
    for (size_t d = 0; d < 3; ++d) {
      range.enqueued_size[d] = block[d];
      range.count[d] = (global[d] - 1) / block[d] + 1;
      range.global_size[d] = global[d];
      range.global_offset[d] = launch.range.offset[d];
    }
    // Threads take on several work-items only where enough of them are left to fill half the GPU.
    is_coarse_ = global[0] * global[1] * global[2] / kernel.code.step[0] >= gpu.threads() / 2;
    for (size_t i = 0; i < info_.arguments.size(); ++i) write_argument(gpu, i);
  }

  // So many that they could fill NVIDIA's queue, and make the sender wait.
  bool has_many_grids() const {
    constexpr size_t many = 4;
    return std::ranges::any_of(std::array{0, 1, 2}, [&](size_t d) {
      return parameter_[0].range.count[d] > many * max_grid_blocks[d];
    });
  }

  // `address` gives the place of a span for the GPU, and `start` takes the call of each grid.
  template <class Start, class Address>
  void send(Start start, Address address, std::byte* printf_buffer = nullptr) {
    parameter_[0].range.arena = printf_buffer;
    for (size_t i = 0; i < info_.arguments.size(); ++i) {
      const Span& span = launch_.arguments[i].memory;
      const bool is_image = info_.arguments[i].kind == ArgumentKind::image;
      if (span.host) put(i, address(span), is_image ? offsetof(cpu::ImageDescriptor, pixels) : 0);
    }
    for (Stretch z = stretch(2, {}); z.blocks; z = stretch(2, z)) {
      for (Stretch y = stretch(1, {}); y.blocks; y = stretch(1, y)) {
        for (Stretch x = stretch(0, {}); x.blocks; x = stretch(0, x)) send_grid(start, {x, y, z});
      }
    }
  }

  const LoadedKernel& kernel;

 private:
  std::byte* slot(size_t index) {
    return reinterpret_cast<std::byte*>(parameter_.data() + 1) + offsets_[index];
  }

  template <class Word>
  void put(size_t index, Word word, size_t offset = 0) {
    std::memcpy(slot(index) + offset, static_cast<const void*>(&word), sizeof(uint64_t));
  }

  void write_argument(Gpu& gpu, size_t index) {
    const Argument& argument = launch_.arguments[index];
    if (info_.arguments[index].kind == ArgumentKind::local_pointer) {
      put(index, local_bytes_);
      local_bytes_ += aligned(argument.size);
      return;
    }
    std::copy_n(launch_.values.data() + argument.position, argument.size, slot(index));
    if (info_.arguments[index].kind != ArgumentKind::image) return;
    cpu::ImageDescriptor image;
    std::memcpy(&image, slot(index), sizeof image);
    if (image.srgb) put(index, on_device(gpu, *image.srgb), offsetof(cpu::ImageDescriptor, srgb));
  }

  Stretch stretch(size_t d, const Stretch& before) const {
    return stretch_from(before.first_block + before.blocks, launch_.range.global[d], block_[d],
                        max_grid_blocks[d], kernel.code.ignores_groups);
  }

  template <class Start>
  void send_grid(Start start, const std::array<Stretch, 3>& stretches) {
    ptx::Grid& grid = parameter_[0];
    void* parameters[] = {&grid};
    KernelCall call{kernel.function, {}, parameters};
    for (size_t d = 0; d < 3; ++d) {
      grid.range.id[d] = stretches[d].first_block;
      grid.range.first_id[d] = launch_.range.offset[d] + stretches[d].first_block * block_[d];
      grid.range.size[d] = stretches[d].items;
      call.shape.grid[d] = stretches[d].blocks;
      call.shape.block[d] = stretches[d].block_size;
    }
    const Stretch& x = stretches[0];
    const uint32_t step = kernel.code.step[0];
    grid.coarse_blocks = is_coarse_ && step > 1 ? x.items / x.block_size / step : 0;
    call.shape.grid[0] -= grid.coarse_blocks * (step - 1);
    call.shape.shared_bytes = local_bytes_ ? ptx::local_memory_start + local_bytes_ : 0;
    start(call);
  }

  const Launch& launch_;
  const KernelInfo& info_;
  const std::span<const size_t> offsets_;
  const Size3 block_;
  std::vector<ptx::Grid> parameter_;  // the first, and room for the arguments
  size_t local_bytes_;
  bool is_coarse_;
};

LaunchPlan& plan_of(const Launch& launch) { return static_cast<LaunchPlan&>(*launch.plan); }

// A pointer of the user's is passed as it is, since the kernel may never follow it.
bool is_out_of_reach(const Span& span) { return span.owner && reach_of(span) == Reach::pageable; }

// Pinned copies of the buffers that the core has left in host memory.
class StandIns {
 public:
  StandIns(Gpu& gpu, const Launch& launch) : launch_(launch) {
    for (const Argument& argument : launch.arguments) {
      const Span& span = argument.memory;
      if (!has_copy(span) && !is_out_of_reach(span)) continue;
      size_t& bytes = copies_[root_of(span)].bytes;
      bytes = std::max(bytes, span.offset + span.size);
    }
    for (auto& [root, copy] : copies_) copy.block = make_host_block(gpu, copy.bytes + 2 * margin);
    for (const Argument& argument : launch.arguments) {
      const Span& span = argument.memory;
      if (has_copy(span)) std::memcpy(address(span), span.host, span.size);
    }
  }

  std::byte* address(const Span& span) const {
    return has_copy(span) ? copies_.at(root_of(span)).block.get() + margin + span.offset : address_of(span);
  }

  void write_back() const {
    for (const Argument& argument : launch_.arguments) {
      const Span& span = argument.memory;
      if (has_copy(span) && span.access != Access::read && argument.written.size != 0)
        std::memcpy(span.host, address(span), span.size);
    }
  }

 private:
  static constexpr size_t margin = cpu::memory_alignment;
  struct Copy {
    size_t bytes = 0;
    HostBlock block;
  };

  // It keeps it even if the core pins the buffer meanwhile.
  bool has_copy(const Span& span) const { return span.owner && copies_.contains(root_of(span)); }

  const Launch& launch_;
  std::map<const std::byte*, Copy> copies_;
};

void print_records(const ptx::PrintfBuffer& buffer) {
  const auto* records = reinterpret_cast<const std::byte*>(&buffer + 1);
  for (size_t at = 0; at < std::min(buffer.used, buffer.capacity);) {
    const auto& record = *reinterpret_cast<const ptx::PrintfRecord*>(records + at);
    if (record.bytes == 0) break;
    cpu::kernel_printf(reinterpret_cast<const char*>(record.format),
                       reinterpret_cast<const cpu::PrintfShape*>(record.shapes),
                       reinterpret_cast<const uint64_t*>(&record + 1));
    at += record.bytes;
  }
  cpu::flush_printf();
}

}  // namespace

Size3 group_for(const Gpu& gpu, const KernelInfo& kernel, size_t limit, const Size3& global) {
  return choose_group(global, limit, gpu.multiprocessors(), kernel.needs_uniform_groups);
}

void plan_launch(Gpu& gpu, Launch& launch, size_t limit) {
  auto& program = static_cast<Program&>(*launch.executable);
  const KernelInfo& info = program.kernels()[launch.kernel];
  Program::KernelState& state = program.state(launch.kernel);

  Size3 group = launch.range.local;
  const auto settle_group = [&] {
    if (group[0] == 0) group = group_for(gpu, info, limit, launch.range.global);
  };
  if (!state.ignores_groups.load(std::memory_order_relaxed)) settle_group();
  cpu::Variant variant = cpu::variant_of(info, state.offsets, launch, group);
  variant.checked = false;
  variant.compact &= std::ranges::all_of(launch.arguments, is_aligned);
  offer_values(variant, info, state.offsets, launch);
  cpu::add_partial_facts(variant, launch);
  const LoadedKernel& kernel = program.code(launch.kernel, variant);
  state.ignores_groups.store(kernel.code.ignores_groups, std::memory_order_relaxed);
  if (kernel.code.ignores_groups) {
    group = choose_free_block(launch.range, gpu.multiprocessors(), kernel.walks_columns);
  } else {
    settle_group();
  }

  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    if (!(kernel.uses[i] & cpu::may_read)) launch.arguments[i].read.size = 0;
    if (!(kernel.uses[i] & cpu::may_write)) launch.arguments[i].written.size = 0;
  }
  launch.plan = std::make_unique<LaunchPlan>(gpu, launch, kernel, state.offsets, group);
}

bool is_direct(const Launch& launch) {
  const LaunchPlan& plan = plan_of(launch);
  return !plan.kernel.prints && !plan.has_many_grids() &&
         std::ranges::none_of(launch.arguments, is_out_of_reach, &Argument::memory);
}

void submit(const Launch& launch, StreamHandle stream) {
  plan_of(launch).send([&](const KernelCall& call) { launch_once(call, stream); }, address_of);
}

void submit_in_queue(Gpu& gpu, const Launch& launch, StreamHandle stream) {
  LaunchPlan& plan = plan_of(launch);
  plan.send([&](const KernelCall& call) { plan.kernel.launcher.launch(gpu, call, stream); }, address_of);
}

void run_hosted(Gpu& gpu, const Launch& launch, StreamHandle stream) {
  LaunchPlan& plan = plan_of(launch);
  const StandIns stand_ins(gpu, launch);
  HostBlock output;
  if (plan.kernel.prints) {
    output = make_host_block(gpu, sizeof(ptx::PrintfBuffer) + printf_bytes);
    new (output.get()) ptx::PrintfBuffer{.capacity = printf_bytes, .used = 0};
  }
  plan.send([&](const KernelCall& call) { launch_once(call, stream); },
            [&](const Span& span) { return stand_ins.address(span); }, output.get());
  check(api().await_stream(stream), "run the kernel");
  stand_ins.write_back();
  if (output) print_records(*reinterpret_cast<const ptx::PrintfBuffer*>(output.get()));
}

}  // namespace tandem::cuda
