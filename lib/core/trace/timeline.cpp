// POCL_TRACING=chrome: Chrome's trace event format, with a process for each device and a track for each
// queue.
#include <rapidjson/writer.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/device.hpp"
#include "core/trace/format.hpp"

namespace tandem {
namespace {

std::string as_json(const std::string& text) {
  struct Output {
    using Ch = char;
    std::string json;
    void Put(char letter) { json += letter; }
    void Flush() {}
  } output;
  rapidjson::Writer<Output>(output).String(text.data(), text.size());
  return output.json;
}

// A double would round the nanoseconds away on a machine that has been up for long.
std::string microseconds(uint64_t nanoseconds) {
  return std::to_string(nanoseconds / 1000) + "." + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

std::string listed(const Size3& sizes, unsigned dimensions) {
  std::string list;
  for (unsigned d = 0; d < dimensions; ++d) list.append(d == 0 ? "[" : ",").append(std::to_string(sizes[d]));
  return list + "]";
}

// Any field of an object but its first.
std::string field(const char* key, const std::string& json) { return "," + as_json(key) + ":" + json; }

std::string arguments_of(const TraceRecord& record, cl_ulong start) {
  std::string json = R"({"event":)" + std::to_string(record.event);
  json += field("waited_us", microseconds(start - record.times.queued));
  if (const auto* launch = std::get_if<Launch>(&record.command)) {
    const Range& range = launch->range;
    json += field("global", listed(range.global, range.dimensions));
    if (range.local[0] != 0) json += field("local", listed(range.local, range.dimensions));
  }
  if (const uint64_t bytes = bytes_touched(record.command)) json += field("bytes", std::to_string(bytes));
  if (record.status < 0) json += field("error", std::to_string(record.status));
  return json + "}";
}

class TimelineFormat final : public TraceFormat {
 public:
  void add(const TraceRecord& record) override {
    const uint64_t device = record.device.trace_id();
    if (devices_.insert(device).second) add_name("process_name", device, 0, record.device.traits().name);

    const cl_ulong start = record.times.started ? record.times.started : record.times.ended;
    const std::string type = command_name(record.type);
    const std::string* kernel = kernel_name(record.command);
    std::string fields = field("cat", as_json(type));
    fields += field("ts", microseconds(start));
    fields += field("dur", microseconds(record.times.ended - start));
    fields += field("args", arguments_of(record, start));
    add_entry("X", kernel ? *kernel : type, device, track_for(record, start), fields);
  }

 private:
  struct Track {
    uint64_t number;
    cl_ulong busy_until;
  };

  // The array is closed after every entry, so the file is whole even if the process dies.
  void add_entry(const char* phase, const std::string& name, uint64_t device, uint64_t track,
                 const std::string& fields) {
    constexpr std::string_view closing = "\n]\n";
    std::string json = std::exchange(separator_, ",\n");
    json.append(R"({"ph":)").append(as_json(phase));
    json += field("name", as_json(name));
    json += field("pid", std::to_string(device));
    json += field("tid", std::to_string(track));
    file_.write(json.append(fields).append("}").append(closing));
    file_.step_back(closing.size());
  }

  void add_name(const char* kind, uint64_t device, uint64_t track, const std::string& name) {
    add_entry("M", kind, device, track, field("args", R"({"name":)" + as_json(name) + "}"));
  }

  // Slices on a track must not overlap, so an out-of-order queue gets as many tracks as it needs.
  uint64_t track_for(const TraceRecord& record, cl_ulong start) {
    const uint64_t device = record.device.trace_id();
    std::vector<Track>& tracks = tracks_[record.queue ? record.queue : device];
    auto track =
        std::ranges::find_if(tracks, [start](const Track& each) { return each.busy_until <= start; });
    if (track == tracks.end()) {
      track = tracks.insert(track, {++last_track_, 0});
      add_name("thread_name", device, track->number,
               record.queue ? "queue " + std::to_string(record.queue) : "migration");
    }
    track->busy_until = record.times.ended;
    return track->number;
  }

  TraceFile file_{"tandem_trace.json", 0};
  const char* separator_ = "[\n";
  std::set<uint64_t> devices_;
  std::map<uint64_t, std::vector<Track>> tracks_;  // by queue, or by device for its migrations
  uint64_t last_track_ = uint64_t{1} << 20;  // viewers take a thread with a process's number for its main one
};

}  // namespace

std::unique_ptr<TraceFormat> timeline_format() { return std::make_unique<TimelineFormat>(); }

}  // namespace tandem
