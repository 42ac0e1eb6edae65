// POCL_TRACING. A process of its own does the work, and the test reads what it leaves.
#include <gmock/gmock.h>
#include <rapidjson/reader.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <optional>

#include "runtime/command_buffers.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

using testing::ContainsRegex;
using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::Not;

class TraceTest : public OpenClTest {
 protected:
  // A write, three launches of which two are replayed, a fill that fails, and a read.
  void work() {
    const Kernel kernel = build_kernel(increment_source);
    const Buffer x = make_buffer(256);
    set_arguments(kernel, x);
    const std::vector<int> zeros(64);
    const Queue other = make_queue();
    Event written;
    check(clEnqueueWriteBuffer(other, x, CL_FALSE, 0, 256, zeros.data(), 0, nullptr, written.address()));
    enqueue(kernel, {{64}, {16}}, {written});
    CommandBuffer commands(queue);
    for (int i = 0; i < 2; ++i) check(commands.launch(kernel, 64));
    check(commands.finalize());
    check(commands.replay());
    const Event gate = create(clCreateUserEvent, context);
    fill(queue, x, 0, 0, 2, {gate});
    check(clSetUserEventStatus(gate, -1));
    if (download<int>(x) != std::vector<int>(64, 3)) _exit(1);
  }

  // What the file holds after a process has run `body` and died without its exit handlers.
  template <class Body>
  std::string traced(const char* format, Body body) {
    std::optional<ScratchFolder> folder;
    const char* inherited = std::getenv("POCL_TRACING_OPT");
    const std::string path = inherited ? inherited : folder.emplace() / "trace";
    const Setting tracing("POCL_TRACING", format);
    const Setting file("POCL_TRACING_OPT", path);
    EXPECT_EXIT((body(), _exit(0)), ExitedWithCode(0), "^$");
    return read_file(path);
  }
  std::string traced(const char* format) {
    return traced(format, [this] { work(); });
  }
};

TEST_F(TraceTest, TextHasEachStateOfEachCommand) {
  const std::string log = traced("text");
  const auto line = [](const std::string& rest) {
    return "[1-9][0-9]* \\| EV ID [0-9]+ \\| DEV [0-9]+ \\| CQ [0-9]+ \\| " + rest + "\n";
  };
  std::string launch;
  for (const std::string state : {"queued", "submitted", "running", "complete"}) {
    launch += line("ndrange_kernel \\| " + state + " \\| KERNEL ID 1 \\| name=increment");
  }
  EXPECT_THAT(log, ContainsRegex(launch));
  EXPECT_THAT(log, ContainsRegex(line(
                       "write_buffer \\| complete \\| MEM ID [0-9]+ \\| size=256 \\| host_ptr=0x[0-9a-f]+")));
  EXPECT_THAT(log, ContainsRegex(line("fill_buffer \\| failed \\| MEM ID [0-9]+ \\| size=8")));
  EXPECT_THAT(log, Not(HasSubstr("fill_buffer | running")));

  const auto event_of = [&](const char* type) {
    const size_t start = log.rfind("EV ID", log.find(type));
    return log.substr(start, log.find(" |", start) - start);
  };
  EXPECT_THAT(log,
              HasSubstr("DEP | " + event_of("write_buffer") + " -> " + event_of("ndrange_kernel") + "\n"));
}

TEST_F(TraceTest, TheFilterKeepsOnlyItsStates) {
  const Setting filter("POCL_TRACING_FILTER", "running,complete");
  const std::string log = traced("text");
  EXPECT_THAT(log, HasSubstr("read_buffer | running"));
  EXPECT_THAT(log, Not(ContainsRegex("queued|submitted")));
}

TEST_F(TraceTest, TheSummaryCountsLaunchesAtExit) {
  const auto work_and_exit = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    work();
    std::exit(0);
  };
  const Setting tracing("POCL_TRACING", "cq");
  EXPECT_EXIT(work_and_exit(), ExitedWithCode(0),
              "kernel +launches +total us +avg us\n +1\\) increment +3 +[0-9]+ 100% +[0-9]+\n");
}

// A timeline's entries by their names. A field is text, and an argument's key starts with a dot.
struct Timeline : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Timeline> {
  using Entry = std::map<std::string, std::string>;
  std::map<std::string, std::vector<Entry>> entries;
  Entry entry;
  std::string key;
  int depth = 0;

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how the reader finds them
  bool StartObject() { return ++depth <= 2; }
  bool Key(const char* text, rapidjson::SizeType length, bool) {
    key = (depth > 1 ? "." : "") + std::string(text, length);
    return true;
  }
  bool String(const char* text, rapidjson::SizeType length, bool) {
    entry[key].append(text, length);
    return true;
  }
  bool EndObject(rapidjson::SizeType) {
    if (--depth > 0) return true;
    entries[entry["name"]].push_back(entry);
    entry.clear();
    return true;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

TEST_F(TraceTest, TheTimelineHasATrackForEachQueue) {
  std::string json = traced("chrome");
  rapidjson::InsituStringStream stream(json.data());
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  Timeline timeline;
  ASSERT_FALSE(rapidjson::Reader().Parse<flags>(stream, timeline).IsError());

  auto& entries = timeline.entries;
  ASSERT_EQ(entries["increment"].size(), 3U);
  auto& write = entries["write_buffer"].at(0);
  auto& launch = entries["increment"][0];
  EXPECT_EQ(entries["process_name"].at(0)[".name"], info_text(clGetDeviceInfo, device, CL_DEVICE_NAME));
  EXPECT_EQ(entries["thread_name"].size(), 2U);
  EXPECT_NE(write["tid"], launch["tid"]);
  EXPECT_EQ(write[".bytes"], "256");
  EXPECT_EQ(launch[".local"], "16");
  EXPECT_GT(std::stod(launch["dur"]), 0);
  EXPECT_GT(std::stod(launch["ts"]), std::stod(write["ts"]));
  EXPECT_EQ(entries["fill_buffer"].at(0)[".error"], "-14");
}

TEST_F(TraceTest, AForkedChildLeavesTheTraceAlone) {
  const std::string log = traced("text", [&] {
    download<int>(make_buffer(4));
    const pid_t child = fork();
    if (child == 0) return work();
    waitpid(child, nullptr, 0);
  });
  EXPECT_THAT(log, HasSubstr("read_buffer"));
  EXPECT_THAT(log, Not(HasSubstr("increment")));
}

TEST_F(TraceTest, AFullDiskStopsTheTraceAndNotTheWork) {
  const Setting tracing("POCL_TRACING", "chrome");
  const Setting file("POCL_TRACING_OPT", "/dev/full");
  EXPECT_EXIT((work(), _exit(0)), ExitedWithCode(0),
              "^tandem: tracing stops: cannot write /dev/full: [^\n]+\n$");
}

}  // namespace
}  // namespace tandem::test
