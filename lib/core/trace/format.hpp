// What the formats of a trace share.
#pragma once

#include <memory>
#include <string>

#include "core/trace/tracer.hpp"

namespace tandem {

// Only one thread is in a format at a time.
class TraceFormat {
 public:
  virtual ~TraceFormat() = default;
  virtual void add(const TraceRecord& record) = 0;
  virtual void add_dependency(uint64_t /*earlier_event*/, uint64_t /*later_event*/) {}
  // The process exits. More records may still follow.
  virtual void conclude() {}
};

std::unique_ptr<TraceFormat> text_format();
std::unique_ptr<TraceFormat> summary_format();
std::unique_ptr<TraceFormat> timeline_format();

// As PoCL spells it: "read_buffer".
const char* command_name(cl_command_type type);
// Null unless it is a launch.
const std::string* kernel_name(const Command& command);
// What a copy, a fill or a map touches; zero for other commands.
uint64_t bytes_touched(const Command& command);

// The file that POCL_TRACING_OPT names, or else `usual_path`. It has no buffer, so that a crash loses
// nothing.
class TraceFile {
 public:
  TraceFile(const char* usual_path, int extra_flags);
  TraceFile(const TraceFile&) = delete;
  ~TraceFile();

  void write(std::string_view text);
  // The next write replaces that many bytes.
  void step_back(size_t bytes);

 private:
  [[noreturn]] void give_up() const;

  const std::string path_;
  const int descriptor_;
};

}  // namespace tandem
