// The xillybus device: one thread per board takes commands down its link, one after another.
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <future>

#include "binary/logic.hpp"
#include "binary/logic_target.hpp"
#include "core/settings.hpp"
#include "core/thread.hpp"
#include "devices/xillybus/launch.hpp"
#include "devices/xillybus/programs.hpp"

namespace tandem::xillybus {
namespace {

// CL_EVENT_DEVICE_CYCLES_TANDEM, of the extension cl_tandem_event_cycles.
constexpr cl_event_info event_device_cycles = 0x7E00;

constexpr cl_uint xilinx_vendor_id = 0x10ee;  // PCI's

// Buffers that do not fit on the chip stay in the host's memory, so that is the limit.
cl_ulong usable_memory() {
  const cl_ulong half = cl_ulong{1} * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  const uint64_t limit_gib = settings().memory_limit_gib;
  return limit_gib && limit_gib <= half >> 30 ? limit_gib << 30 : half;
}

DeviceTraits describe(const Board& board) {
  DeviceTraits traits;
  traits.name = board.simulated() ? "xillybus-simulated" : "xillybus";
  traits.name +=
      board.memory_bytes() ? "-shell-" + std::to_string(board.memory_bytes() >> 10) + "KiB" : "-plain";
  traits.vendor_id = xilinx_vendor_id;
  traits.embedded_profile = true;
  traits.compiles_source = true;
  traits.offline_target = logic_triple;
  traits.address_bits = logic_address_bits;
  traits.extensions = {std::begin(logic_extensions), std::end(logic_extensions)};
  traits.extensions.emplace_back("cl_tandem_event_cycles");
  if (board.takes_halves()) {
    traits.extensions.emplace_back(logic_half_extension);
    traits.half_fp = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_DENORM;
  }
  for (const LogicKernel& kernel : board.kernels()) traits.builtin_kernels.push_back(kernel.info.name);
  traits.clock_mhz = clock_mhz;
  traits.max_group_size = max_group_size;
  size_t required = 0;
  for (const LogicKernel& kernel : board.kernels()) {
    const auto [x, y, z] = kernel.info.required_group_size;
    if (x == 0) traits.max_group_size = std::min(traits.max_group_size, largest_group(kernel));
    required = std::max(required, size_t{x} * y * z);
  }
  traits.max_group_size = std::max(traits.max_group_size, std::min(required, max_group_size));
  traits.local_memory_bytes = board.local_bytes();
  traits.keeps_order = true;
  traits.has_own_memory = true;
  traits.global_memory_bytes = usable_memory();
  traits.max_allocation_bytes = traits.max_constant_bytes =
      std::min<cl_ulong>(traits.global_memory_bytes, position_limit);
  traits.single_fp |= CL_FP_DENORM | CL_FP_FMA | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  return traits;
}

class Worker {
 public:
  explicit Worker(Parameters parameters) : board(std::move(parameters)) {}

  void add(Task& task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(&task);
    changed_.notify_one();
  }

  [[noreturn]] void serve() {
    for (;;) {
      Task& task = next();
      if (const std::optional<Error> error = attempt(task)) {
        task.fail(*error);
      } else {
        task.finish();
      }
    }
  }

  Board board;

 private:
  Task& next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !tasks_.empty(); });
    Task* task = tasks_.front();
    tasks_.pop_front();
    return *task;
  }

  std::optional<Error> attempt(Task& task) {
    try {
      task.begin();
      task.publish(event_device_cycles, board.run(task.command()));
      return std::nullopt;
    } catch (const Error& error) {
      return error;
    } catch (const std::exception& error) {
      return Error(CL_OUT_OF_HOST_MEMORY, error.what());
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task*> tasks_;
};

class XillybusDriver final : public Driver {
 public:
  explicit XillybusDriver(std::shared_ptr<Worker> worker)
      : worker_(std::move(worker)), traits_(describe(worker_->board)) {}

  const DeviceTraits& traits() const override { return traits_; }
  void check_binary(const Module& module) override { require_hashes(module); }
  std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) override {
    return match_module(worker_->board, *module);
  }
  std::shared_ptr<Executable> load_builtin(std::span<const std::string> names) override {
    return match_names(worker_->board, names);
  }
  std::unique_ptr<Storage> allocate(size_t bytes) override { return worker_->board.allocate(bytes); }
  void prepare(Launch& launch) override {
    check_launch(logic_of(launch), launch);
    narrow_arguments(logic_of(launch), launch);
  }
  void start(Task& task) override {
    require(getpid() == process_, CL_OUT_OF_RESOURCES,
            "after a fork, the board stays with the parent process");
    worker_->add(task);
  }

 private:
  std::shared_ptr<Worker> worker_;
  DeviceTraits traits_;
  pid_t process_ = getpid();
};

// Even the first contact is made on the board's thread, which no signal reaches.
std::unique_ptr<Driver> open_board(const DriverRequest& request) {
  const auto found = std::make_shared<std::promise<std::shared_ptr<Worker>>>();
  auto outcome = found->get_future();
  start_thread("tandem-xillybus", [found, parameters = parse_parameters(request)] {
    std::shared_ptr<Worker> worker;
    try {
      worker = std::make_shared<Worker>(parameters);
    } catch (...) {
      found->set_exception(std::current_exception());
      return;
    }
    found->set_value(worker);
    worker->serve();
  });
  return std::make_unique<XillybusDriver>(outcome.get());
}

}  // namespace
}  // namespace tandem::xillybus

TANDEM_DRIVER(xillybus, tandem::xillybus::open_board);
