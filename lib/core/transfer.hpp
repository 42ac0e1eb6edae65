// A copy or a fill that the core asks of a driver for itself, and waits for.
#pragma once

#include <atomic>

#include "core/driver.hpp"
#include "core/event.hpp"

namespace tandem {

class Transfer final : public Task, Waiter {
 public:
  explicit Transfer(Command command) : command_(std::move(command)) {}

  void run_on(Driver& driver) {
    driver.start(*this);
    await(driver);
  }

#ifndef TANDEM_SMALL
  bool run_if_idle(Driver& driver) {
    if (!driver.start_if_idle(*this)) return false;
    await(driver);
    return true;
  }
#endif

  Command& command() override { return command_; }
  bool satisfied() const override { return done_; }
  bool needs(const Task& task) const override { return &task == this; }
  void begin() override {}
  void publish(cl_event_info, cl_ulong) override {}
  bool blocks_caller() const override { return true; }
  void fail(const Error& error) override { fail(std::make_exception_ptr(error)); }
  void fail(const std::exception_ptr& caught) override {
    error_ = caught;
    finish();
  }
  void finish() override {
    const std::lock_guard lock(monitor_.mutex);
    done_ = true;
    monitor_.changed.notify_one();
  }

 private:
  void await(Driver& driver) {
    driver.assist(*this);
    std::unique_lock lock(monitor_.mutex);
    monitor_.changed.wait(lock, [this] { return satisfied(); });
    if (error_) std::rethrow_exception(error_);
  }

  Command command_;
  Monitor monitor_;
  std::atomic<bool> done_{false};
  std::exception_ptr error_;
};

}  // namespace tandem
