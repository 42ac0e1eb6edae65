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

// One element of the file's array, appended to a string.
class Entry {
 public:
  Entry(std::string& text, const char* phase, const std::string& name, uint64_t process, uint64_t track)
      : stream_{text} {
    writer_.StartObject();
    add("ph", phase).add("name", name).add("pid", process).add("tid", track);
  }

  Entry& add(const char* key, const std::string& value) {
    writer_.Key(key);
    writer_.String(value.data(), value.size());
    return *this;
  }
  Entry& add(const char* key, int64_t value) {
    writer_.Key(key);
    writer_.Int64(value);
    return *this;
  }
  // In microseconds. A double would round the nanoseconds away on a machine that has been up for long.
  Entry& add_time(const char* key, uint64_t nanoseconds) {
    const std::string number =
        std::to_string(nanoseconds / 1000) + "." + std::to_string(1000 + nanoseconds % 1000).substr(1);
    writer_.Key(key);
    writer_.RawValue(number.data(), number.size(), rapidjson::kNumberType);
    return *this;
  }
  Entry& add_sizes(const char* key, const Size3& sizes, unsigned dimensions) {
    writer_.Key(key);
    writer_.StartArray();
    for (unsigned d = 0; d < dimensions; ++d) writer_.Uint64(sizes[d]);
    writer_.EndArray();
    return *this;
  }
  Entry& start_arguments() {
    writer_.Key("args");
    writer_.StartObject();
    return *this;
  }
  // After the arguments.
  void end() {
    writer_.EndObject();
    writer_.EndObject();
  }

 private:
  struct Stream {
    using Ch = char;
    std::string& text;
    void Put(char letter) { text += letter; }
    void Flush() {}
  };

  Stream stream_;
  rapidjson::Writer<Stream> writer_{stream_};
};

class TimelineFormat final : public TraceFormat {
 public:
  void add(const TraceRecord& record) override {
    const uint64_t device = record.device.trace_id();
    if (devices_.insert(device).second) {
      next_entry("M", "process_name", device, 0)
          .start_arguments()
          .add("name", record.device.traits().name)
          .end();
    }
    add_slice(record);

    // The array is closed after every record, so the file is whole even if the process dies.
    constexpr std::string_view closing = "\n]\n";
    file_.write(std::exchange(pending_, {}).append(closing));
    file_.step_back(closing.size());
  }

 private:
  struct Track {
    uint64_t number;
    cl_ulong busy_until;
  };

  Entry next_entry(const char* phase, const std::string& name, uint64_t device, uint64_t track) {
    pending_ += std::exchange(separator_, ",\n");
    return {pending_, phase, name, device, track};
  }

  // Slices on a track must not overlap, so an out-of-order queue gets as many tracks as it needs.
  uint64_t track_for(const TraceRecord& record, cl_ulong start) {
    const uint64_t device = record.device.trace_id();
    std::vector<Track>& tracks = tracks_[record.queue ? record.queue : device];
    auto track =
        std::ranges::find_if(tracks, [start](const Track& each) { return each.busy_until <= start; });
    if (track == tracks.end()) {
      const std::string name = record.queue ? "queue " + std::to_string(record.queue) : "migration";
      // Numbered like threads, apart from the devices, which are numbered like processes.
      track = tracks.insert(track, {++last_track_, 0});
      next_entry("M", "thread_name", device, track->number).start_arguments().add("name", name).end();
    }
    track->busy_until = record.times.ended;
    return track->number;
  }

  void add_slice(const TraceRecord& record) {
    const cl_ulong start = record.times.started ? record.times.started : record.times.ended;
    const uint64_t track = track_for(record, start);
    const std::string type = command_name(record.type);
    const std::string* kernel = kernel_name(record.command);
    Entry slice = next_entry("X", kernel ? *kernel : type, record.device.trace_id(), track);
    slice.add("cat", type).add_time("ts", start).add_time("dur", record.times.ended - start);
    slice.start_arguments().add("event", record.event).add_time("waited_us", start - record.times.queued);
    if (const auto* launch = std::get_if<Launch>(&record.command)) {
      const Range& range = launch->range;
      slice.add_sizes("global", range.global, range.dimensions);
      if (range.local[0] != 0) slice.add_sizes("local", range.local, range.dimensions);
    }
    if (const uint64_t bytes = bytes_touched(record.command)) slice.add("bytes", bytes);
    if (record.status < 0) slice.add("error", record.status);
    slice.end();
  }

  TraceFile file_{"tandem_trace.json", 0};
  std::string pending_;
  const char* separator_ = "[\n";
  std::set<uint64_t> devices_;
  std::map<uint64_t, std::vector<Track>> tracks_;  // by queue, or by device for its migrations
  uint64_t last_track_ = uint64_t{1} << 20;
};

}  // namespace

std::unique_ptr<TraceFormat> timeline_format() { return std::make_unique<TimelineFormat>(); }

}  // namespace tandem
