// All that a device must implement. The core owns events, ordering and migration. See docs/drivers.md.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "binary/host_variable.hpp"
#include "binary/module.hpp"
#include "core/command.hpp"
#include "core/error.hpp"
#include "core/group_limit.hpp"
#include "core/traits.hpp"

namespace tandem {

class Event;

// A piece of a device's own memory, freed by the destructor.
class Storage {
 public:
  virtual ~Storage() = default;
  // Where kernels find it, on a device that also has shared virtual memory. The host cannot read there.
  virtual std::byte* address() const { return nullptr; }
};

// A program that is ready to run on one device, and on the sub-devices made from it.
class Executable {
 public:
  virtual ~Executable() = default;
  virtual std::span<const KernelInfo> kernels() const = 0;
  // Added to the build log.
  virtual std::string build_notes() const { return {}; }

#ifndef TANDEM_SMALL
  // For a device that lists cl_intel_global_variable_access. Null if the program has no such variable.
  virtual const HostVariable* variable(std::string_view /*name*/) const { return nullptr; }
#endif
};

// A command whose memory is in place, and whose dependencies are met or, with `keeps_order`, are earlier
// tasks of its stream. It lives until it is finished.
class Task {
 public:
  virtual Command& command() = 0;

  // Work on it starts now. Profiling counts from here, or else from Driver::start. With `keeps_order`, call
  // it once the task before is finished: it throws if that one's failure must fail this task too.
  virtual void begin() = 0;
  // Call one of these, once, from any thread, holding no lock: it may call Driver::start again.
  virtual void finish() = 0;
  virtual void fail(const Error& error) = 0;
  // With whatever was caught. It needs no memory, as making an Error would.
  virtual void fail(const std::exception_ptr& caught) = 0;

  // Before finishing: what clGetEventInfo answers to a query from one of the driver's own extensions.
  virtual void publish(cl_event_info name, cl_ulong value) = 0;

  // The thread that calls Driver::start has nothing to do but wait for this task.
  virtual bool blocks_caller() const = 0;
  // Whether Driver::start may do the work itself, which is proved to wait for nothing and to take at most
  // that many steps, of about one instruction each. Tasks that start together share one allowance.
  virtual bool may_run_here(uint64_t /*steps*/) { return true; }

#ifndef TANDEM_SMALL
  // What get_default_queue() gives a launch: a number that stands for the queue, or zero if there is none.
  virtual uintptr_t default_device_queue() const { return 0; }

  // With `keeps_order`, tasks of one stream must run and finish in the order in which they were started.
  // Streams may be merged. Each queue has one, and the core's own migrations have stream 0.
  virtual unsigned stream() const { return 0; }
  // False if nobody can tell its end from that of the tasks after it, so that it may be finished with them.
  virtual bool is_watched() const { return true; }
  // The device's own timestamps, converted to the clock of now(). Set them after begin().
  virtual bool wants_times() const { return false; }
  virtual void set_times(cl_ulong /*started*/, cl_ulong /*ended*/) {}
#endif

  // For the core. Its own migrations have none.
  virtual const Event* event() const { return nullptr; }

 protected:
  ~Task() = default;
};

// A thread that is about to sleep until some commands have finished.
class Waiter {
 public:
  virtual bool satisfied() const = 0;
  // The wait cannot end before this task does, so working on the task delays nobody.
  virtual bool needs(const Task& task) const = 0;

 protected:
  ~Waiter() = default;
};

// What the queries report of one kernel.
struct KernelLimits {
  size_t group_size;  // the largest that is advised
  uint32_t sub_group_size;
};

// Every function may be called from several threads at once, and reports a failure by throwing Error.
// The driver of a root device is never destroyed, so that it still serves the user's static destructors.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual const DeviceTraits& traits() const = 0;
  // For a driver that would rather not find it out before it is asked.
  virtual cl_uint clock_mhz() const { return traits().clock_mhz; }

  // The reason of an Error with CL_BUILD_PROGRAM_FAILURE becomes the build log.
  virtual std::shared_ptr<Executable> load(const std::shared_ptr<const Module>& module) = 0;
  // Refuses, with CL_INVALID_BINARY, a module from a program binary that could never be loaded.
  virtual void check_binary(const Module& /*module*/) {}
  // The names are among the traits' built-in kernels. The executable holds those kernels and no others.
  virtual std::shared_ptr<Executable> load_builtin(std::span<const std::string> /*names*/) {
    fail(CL_INVALID_VALUE, "the device has no built-in kernels");
  }

  virtual KernelLimits limits_of(const KernelInfo& kernel) const {
    return {group_limit(kernel, traits()), kernel.sub_group_size()};
  }
  // The work-groups that `prepare` chooses for a launch that leaves them open. The default fits any range.
  virtual Size3 group_size_for(const KernelInfo& /*kernel*/, const Size3& /*global*/) const {
    return {1, 1, 1};
  }

  // Called as a launch is enqueued, on the user's thread: the place to compile, to refuse, and to set `plan`.
  // The launch keeps its address from here on, but its memory is not in place yet. If the device lists
  // cl_khr_command_buffer, a recorded launch is prepared once and started any number of times, one after
  // another.
  virtual void prepare(Launch& /*launch*/) {}

  // Hands the task to a thread of the driver's, unless the task allows the caller to run it. Without
  // `keeps_order`, tasks that are in the driver together may run in any order. An exception fails the task,
  // so throw only before handing it on.
  virtual void start(Task& task) = 0;
#ifndef TANDEM_SMALL
  // Takes the copy that gives a large buffer its first contents, if that needs to wait for no other task.
  // The system then places each page near the thread that wrote it.
  virtual bool start_if_idle(Task& /*task*/) { return false; }
#endif

  // For a device with memory of its own. Null means that there is no room: the buffer then stays in host
  // memory for this command, and the core asks again for the next.
  virtual std::unique_ptr<Storage> allocate(size_t /*bytes*/) { return nullptr; }
#ifndef TANDEM_SMALL
  // For such a device that also has shared virtual memory. While the result lives, kernels reach these whole
  // pages of host memory at the host's addresses, and copies are at their fastest. Null if they cannot.
  virtual std::unique_ptr<Storage> pin(std::byte* /*start*/, size_t /*bytes*/) { return nullptr; }
#endif

  // Lends the waiting thread to the driver, which gives it back when it has no more use for it.
  virtual void assist(const Waiter& /*waiter*/) {}

  // For a device that partitions: the units of each domain of that kind, none if it cannot be told apart,
  // and a driver for some of the units.
  virtual std::vector<std::vector<unsigned>> affinity_domains(cl_device_affinity_domain /*domain*/) {
    return {};
  }
  virtual std::unique_ptr<Driver> sub_device(std::span<const unsigned> /*units*/) {
    fail(CL_INVALID_VALUE, "the device cannot be partitioned");
  }
};

// Raised with every change to these headers that a compiled driver would notice.
inline constexpr unsigned driver_interface_version = 4;

struct DriverRequest {
  unsigned instance = 0;   // how often POCL_DEVICES named this driver before
  std::string parameters;  // POCL_<DRIVER><instance>_PARAMETERS
};

struct DriverModule {
  unsigned interface_version;
  // If it throws there is no device, and the user is shown the reason: one line that says what to do.
  std::unique_ptr<Driver> (*open)(const DriverRequest& request);
};

}  // namespace tandem

// Makes the module libtandem-<name>.so the driver that POCL_DEVICES calls <name>.
#define TANDEM_DRIVER(name, open)                                            \
  extern "C" TANDEM_EXPORT const tandem::DriverModule tandem_driver_##name { \
    tandem::driver_interface_version, open                                   \
  }
