#include "core/trace/tracer.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "core/log.hpp"
#include "core/settings.hpp"
#include "core/trace/format.hpp"

namespace tandem {
namespace {

using OpenFormat = std::unique_ptr<TraceFormat> (*)();

OpenFormat requested_format() {
  const std::string& name = settings().tracing;
  if (name == "text") return text_format;
  if (name == "cq") return summary_format;
  if (name == "chrome") return timeline_format;
  if (!name.empty()) log(Topic::error, "POCL_TRACING: %s is not text, cq or chrome", name.c_str());
  return nullptr;
}

// None of these has a destructor: workers may outlive the static ones.
std::atomic<bool> stopped{false};
std::mutex mutex;
TraceFormat* format = nullptr;

// The format is opened by its first use, so a program that runs on another platform leaves that one's file
// alone.
template <class Use>
void with_format(Use use) noexcept {
  if (stopped) return;
  const std::lock_guard lock(mutex);
  if (stopped) return;
  try {
    if (!format) format = requested_format()().release();
    use(*format);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tandem: tracing stops: %s\n", error.what());
    stopped = true;
  }
}

void conclude() {
  if (stopped) return;
  const std::lock_guard lock(mutex);
  if (format) format->conclude();
}

bool start_tracing() {
  if (!requested_format()) return false;
  pthread_atfork(nullptr, nullptr, [] { stopped = true; });
  std::atexit(conclude);
  return true;
}

}  // namespace

bool tracing() {
  static const bool requested = start_tracing();
  return requested;
}

void trace(const TraceRecord& record) noexcept {
  with_format([&](TraceFormat& opened) { opened.add(record); });
}

void trace_dependency(uint64_t earlier_event, uint64_t later_event) noexcept {
  with_format([&](TraceFormat& opened) { opened.add_dependency(earlier_event, later_event); });
}

}  // namespace tandem
