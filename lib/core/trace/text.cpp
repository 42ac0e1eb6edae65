// POCL_TRACING=text: a line for each state of each command, in the columns that PoCL's tools read.
#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "core/device.hpp"
#include "core/settings.hpp"
#include "core/trace/format.hpp"

namespace tandem {
namespace {

std::string column(const char* label, uint64_t number) { return " | " + (label + std::to_string(number)); }

// A kernel from SPIR-V may be called anything.
std::string within_one_column(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' ' || letter == '|'; }, '?');
  return name;
}

std::string describe_copy(const Copy& copy, const std::string& size) {
  if (copy.from.owner && copy.to.owner) {
    return column("MEM ID FROM ", copy.from.owner->trace_id()) +
           column("MEM ID TO ", copy.to.owner->trace_id()) + size;
  }
  if (!copy.from.owner && !copy.to.owner) return size;
  const auto [object, host] =
      copy.from.owner ? std::pair(&copy.from, &copy.to) : std::pair(&copy.to, &copy.from);
  char pointer[40];
  std::snprintf(pointer, sizeof pointer, " | host_ptr=%p", static_cast<void*>(host->host));
  return column("MEM ID ", object->owner->trace_id()) + size + pointer;
}

class TextFormat final : public TraceFormat {
 public:
  void add(const TraceRecord& record) override {
    const std::string what = column("EV ID ", record.event) + column("DEV ", record.device.trace_id()) +
                             column("CQ ", record.queue) + " | " + command_name(record.type) + " | ";
    const std::string details = describe(record.command) + "\n";
    const std::pair<const char*, cl_ulong> states[] = {{"queued", record.times.queued},
                                                       {"submitted", record.times.submitted},
                                                       {"running", record.times.started},
                                                       {"complete", record.times.ended}};
    std::string lines;
    for (const auto& [state, time] : states) {
      if (time == 0 || !(kept_.empty() || std::ranges::count(kept_, state))) continue;
      const bool failed = record.status < 0 && &time == &states[3].second;
      lines += std::to_string(time) + what + (failed ? "failed" : state) + details;
    }
    file_.write(lines);
  }

  void add_dependency(uint64_t earlier, uint64_t later) override {
    file_.write("DEP" + column("EV ID ", earlier) + " -> EV ID " + std::to_string(later) + "\n");
  }

 private:
  std::string describe(const Command& command) {
    if (const std::string* name = kernel_name(command)) {
      const uint64_t id = kernels_.try_emplace(*name, kernels_.size() + 1).first->second;
      return column("KERNEL ID ", id) + " | name=" + within_one_column(*name);
    }
    const std::string size = column("size=", bytes_touched(command));
    if (const auto* copy = std::get_if<Copy>(&command)) return describe_copy(*copy, size);
    if (const auto* fill = std::get_if<Fill>(&command)) {
      return fill->to.owner ? column("MEM ID ", fill->to.owner->trace_id()) + size : size;
    }
    const auto* sync = std::get_if<Sync>(&command);
    if (!sync || sync->memory.empty()) return " | ";
    std::string objects;
    for (const Span& span : sync->memory) objects += column("MEM ID ", span.owner->trace_id());
    return objects + size;
  }

  TraceFile file_{"pocl_trace_events.log", O_APPEND};
  const std::vector<std::string> kept_ = split(settings().trace_filter, ',');
  std::map<std::string, uint64_t> kernels_;
};

}  // namespace

std::unique_ptr<TraceFormat> text_format() { return std::make_unique<TextFormat>(); }

}  // namespace tandem
