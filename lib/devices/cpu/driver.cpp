#include "devices/cpu/driver.hpp"

#include "binary/special_kernels.hpp"
#include "core/fork.hpp"
#include "core/group_limit.hpp"
#include "devices/cpu/builtin_kernels.hpp"
#include "devices/cpu/launch.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/pool.hpp"
#include "devices/cpu/tiling.hpp"

namespace tandem::cpu {

// A forked child has none of the workers, and the pool's lock may be held for ever. It starts afresh.
struct CpuDriver::Generation {
  unsigned number;
  std::shared_ptr<Pool> pool;

  bool is_current() const { return number == fork_generation(); }
};

CpuDriver::CpuDriver(DeviceTraits traits, std::function<void(unsigned)> place)
    : traits_(std::move(traits)), place_(std::move(place)) {
  traits_.builtin_kernels = builtin_kernel_names();
}

CpuDriver::~CpuDriver() {
  const Generation* last = generation_;
  if (!last || !last->is_current()) return;
  last->pool->close();
  delete last;
}

cl_uint CpuDriver::clock_mhz() const { return processor_mhz(); }

void CpuDriver::check_binary(const Module& module) { LoadedProgram::check_binary(module); }

std::shared_ptr<Executable> CpuDriver::load(const std::shared_ptr<const Module>& module) {
  auto program = std::make_shared<LaunchableProgram>(module);
  if (is_full_build && !module->kernels.empty() && module->kernels.back().name == constructors_kernel) {
    Launch launch{program, module->kernels.size() - 1};
    plan_launch(launch, traits_);
    run_whole(static_cast<Work&>(*launch.plan));
  }
  return program;
}

std::shared_ptr<Executable> CpuDriver::load_builtin(std::span<const std::string> names) {
  return load(builtin_module(names));
}

Size3 CpuDriver::group_size_for(const KernelInfo& kernel, const Size3& global) const {
  return choose_group_size(global, group_limit(kernel, traits_), traits_.compute_units,
                           kernel.needs_uniform_groups, kernel.required_sub_group_size);
}

void CpuDriver::prepare(Launch& launch) {
  const KernelInfo& kernel = launch.executable->kernels()[launch.kernel];
  if (launch.range.local[0] == 0 && kernel.required_sub_group_size) {
    launch.range.local = group_size_for(kernel, launch.range.global);
  }
  plan_launch(launch, traits_);
}

void CpuDriver::start(Task& task) {
  if (run_if_small(task)) return;
  WorkHandle work = work_of(task.command());
#ifdef TANDEM_SMALL
  Task& served = task;
#else
  Task& served = work->stand_in(task, *this);
#endif
  const auto post = [&] {
    pool().post(std::make_unique<Job>(served, std::move(work), traits_.compute_units), task.blocks_caller());
  };
  if (&served == &task) return post();
  try {
    post();
  } catch (...) {
    served.fail(std::current_exception());
  }
}

#ifndef TANDEM_SMALL
bool CpuDriver::start_if_idle(Task& task) {
  return traits_.compute_units > 1 &&
         pool().join_if_idle(std::make_unique<Job>(task, work_of(task.command()), traits_.compute_units));
}
#endif

void CpuDriver::assist(const Waiter& waiter) {
  if (const Generation* last = generation_; last && last->is_current()) last->pool->assist(waiter);
}

Pool& CpuDriver::pool() {
  Generation* last = generation_;
  if (last && last->is_current()) return *last->pool;
  auto* fresh = new Generation{fork_generation(), std::make_shared<Pool>(traits_.compute_units, place_)};
  if (generation_.compare_exchange_strong(last, fresh)) return *fresh->pool;
  delete fresh;
  return *last->pool;
}

}  // namespace tandem::cpu
