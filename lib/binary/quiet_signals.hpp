// Our threads must not take the signals that the application means for its own.
#pragma once

#include <csignal>
#include <initializer_list>

namespace tandem {

// A thread that is made while this lives receives no asynchronous signal. Faults stay open, so that a handler
// of the application's still sees a stray access.
class QuietSignals {
 public:
  QuietSignals() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int kept : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF}) sigdelset(&blocked, kept);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_);
  }
  ~QuietSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
  QuietSignals(const QuietSignals&) = delete;
  QuietSignals& operator=(const QuietSignals&) = delete;

 private:
  sigset_t saved_{};
};

}  // namespace tandem
