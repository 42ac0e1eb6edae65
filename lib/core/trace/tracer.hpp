// POCL_TRACING: what ran, where and when. docs/tracing.md describes the formats.
#pragma once

#include <cstdint>

#include "core/command.hpp"

namespace tandem {

class Device;

struct Times {
  cl_ulong queued, submitted, started, ended;
};

// A command that has ended.
struct TraceRecord {
  const Device& device;
  uint64_t queue;  // zero for a migration that the core asked for itself
  uint64_t event;
  cl_command_type type;
  const Command& command;
  Times times;
  cl_int status;
};

// Read once. A forked child traces nothing.
bool tracing();

// For when `tracing` holds.
void trace(const TraceRecord& record) noexcept;
void trace_dependency(uint64_t earlier_event, uint64_t later_event) noexcept;

}  // namespace tandem
