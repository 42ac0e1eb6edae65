#include "core/thread.hpp"

#include <pthread.h>

#include <memory>

#include "binary/quiet_signals.hpp"
#include "core/error.hpp"

namespace tandem {
namespace {

struct Start {
  const char* name;
  std::function<void()> body;
};

void* thread_main(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  pthread_setname_np(pthread_self(), start->name);
  try {
    start->body();
  } catch (const std::exception&) {
    report_current_exception(start->name);
  }
  return nullptr;
}

}  // namespace

void start_thread(const char* name, std::function<void()> body, size_t stack_bytes) {
  auto* start = new Start{name, std::move(body)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_bytes);

  const QuietSignals quiet;
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, thread_main, start);
  pthread_attr_destroy(&attributes);
  if (error == 0) return;
  delete start;
  fail(CL_OUT_OF_RESOURCES, "the system refuses another thread");
}

}  // namespace tandem
