// The user's callbacks run on threads of their own, so never under a lock that the user or a driver holds.
// They run one at a time and in order, unless one blocks: then another thread goes on with the rest.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <vector>

#include "core/fork.hpp"

namespace tandem {

// Calls that are not due yet. Only adding one can fail.
class Callbacks {
 public:
  // Tickets rise with each posting. Zero stands for no call.
  using Ticket = uint64_t;

  void add(std::function<void()> call);
  size_t size() const { return calls_.size(); }
  // They are due, and leave this list.
  Ticket post() noexcept;

  // Many programs take a wait to cover its callbacks. So this waits for those up to the ticket, but only
  // while they are brief: one may need a lock that the caller holds.
  static void let_end(Ticket ticket);

  // In a forked child: those that were due in the parent are dropped.
  static void start_afresh();

 private:
  std::list<std::function<void()>> calls_;
};

// An object's destructor callbacks.
class Farewells {
 public:
  void add(std::function<void()> callback, std::function<void()> delete_owner);
  // If there are any, the owner is deleted where callbacks run, and this gives true.
  bool delete_aside();
  // The newest first.
  void call();

 private:
  Mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
  Callbacks deletion_;
};

}  // namespace tandem
