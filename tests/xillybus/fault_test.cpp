// One device, opened once, while simulators with different faults come and go behind its files.
#include <sys/wait.h>
#include <unistd.h>

#include <mutex>
#include <optional>
#include <thread>

#include "xillybus/fixture.hpp"
#include "xillybus/simulator.hpp"

namespace tandem::test {
namespace {

// Long enough for a busy machine, since only the tests of silence wait for it.
constexpr const char* parameters = "timeout_ms=2000";

// The parameter is the kind of files.
class Faults : public ::testing::TestWithParam<const char*> {
 protected:
  class Session : public BoardTest {
   public:
    Session() {
      const auto notify = [](const char* reason, const void*, size_t, void* self) {
        const std::scoped_lock lock(static_cast<Session*>(self)->mutex_);
        static_cast<Session*>(self)->reasons_ += std::string(reason) + "\n";
      };
      context = create(clCreateContext, nullptr, 1, &device, notify, this);
      kernel_ = builtin("double_u32");
      in_ = make_buffer(4 * 3000);
      out_ = make_buffer(4 * 3000);
    }

    // Whether all commands succeeded, in which case the result must be right.
    bool round_trip(bool streamed = false) {
      const size_t words = streamed ? chip_words + 5000 : 3000;
      const Buffer large_in = make_buffer(4 * words);
      const Buffer large_out = make_buffer(4 * words);
      cl_mem in = streamed ? large_in : in_;
      cl_mem out = streamed ? large_out : out_;
      const Words input = random_values(words, ++rounds_);
      queue = make_queue();
      set_arguments(kernel_, in, out);
      if (clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, 4 * words, input.data(), 0, nullptr, nullptr))
        return false;
      if (launch_status(kernel_, {{words}}) != CL_COMPLETE) return false;
      const std::optional<Words> output = try_read(out, words);
      if (output) EXPECT_TRUE(*output == doubled(input));
      if (!streamed) last_output = doubled(input);
      return output.has_value();
    }

    std::optional<Words> read_again() { return try_read(out_, 3000); }

    // Nothing if the launch succeeds, and else whether its output can be read all the same.
    std::optional<bool> reads_after_failed_launch(size_t words) {
      const Buffer in = upload(random_values(words, ++rounds_));
      const Buffer out = upload(Words(words));
      set_arguments(kernel_, in, out);
      if (launch_status(kernel_, {{words}}) == CL_COMPLETE) return std::nullopt;
      return try_read(out, words).has_value();
    }

    // Runs for minutes, with all its buffers on the host.
    Event start_long_launch() {
      long_buffer_ = make_buffer(2 * chip_bytes);
      queue = make_queue();
      set_arguments(kernel_, long_buffer_, long_buffer_);
      return enqueue(kernel_, {{size_t{1} << 29}});
    }

    std::string take_reasons() {
      const std::scoped_lock lock(mutex_);
      return std::exchange(reasons_, "");
    }

    Words last_output;

   private:
    void TestBody() override {}

    std::optional<Words> try_read(cl_mem buffer, size_t words) {
      Words output(words);
      if (clEnqueueReadBuffer(make_queue(), buffer, CL_TRUE, 0, 4 * words, output.data(), 0, nullptr,
                              nullptr)) {
        return std::nullopt;
      }
      return output;
    }

    Kernel kernel_;
    Buffer in_;
    Buffer out_;
    Buffer long_buffer_;
    unsigned rounds_ = 0;
    std::mutex mutex_;
    std::string reasons_;
  };

  void SetUp() override {
    if (uses_fuse() && !fuse_works()) GTEST_SKIP() << "FUSE cannot be mounted here";
    setenv("TANDEM_XILLYBUS_DIRS", board_folder().c_str(), 1);
    setenv("POCL_XILLYBUS0_PARAMETERS", parameters, 1);
    restart({});
    session.emplace();
    expect_recovery();
  }

  static bool uses_fuse() { return std::string(GetParam()) == "fuse"; }

  void restart(std::vector<std::string> options) {
    options.insert(options.end(), {"--files", GetParam()});
    simulator.reset();
    simulator.emplace(options);
    ASSERT_TRUE(simulator->started());
  }

  // The first command after a restart finds its files dead.
  void notice_restart() {
    session->round_trip();
    session->take_reasons();
  }

  void expect_recovery() {
    notice_restart();
    EXPECT_TRUE(session->round_trip()) << session->take_reasons();
    EXPECT_TRUE(session->round_trip(true)) << session->take_reasons();
  }

  void expect_reason(const std::string& part) {
    const std::string reasons = session->take_reasons();
    EXPECT_NE(reasons.find(part), std::string::npos) << reasons;
  }

  void expect_failures_and_successes(const std::string& fault, const std::string& reason) {
    restart({"--fault", fault, "--fault", "stall=0.01", "--seed", "7"});
    notice_restart();
    unsigned failures = 0;
    unsigned recoveries = 0;
    bool failed = false;
    for (unsigned round = 0; round < 400 && (failures < 10 || recoveries < 5); ++round) {
      const bool succeeded = session->round_trip(round % 8 == 7);
      recoveries += succeeded && failed;
      failures += failed = !succeeded;
    }
    EXPECT_GE(failures, 10);
    EXPECT_GE(recoveries, 5);
    expect_reason(reason);
  }

  std::optional<Simulator> simulator;
  std::optional<Session> session;
};

TEST_P(Faults, GarbledRepliesFailTheirCommands) { expect_failures_and_successes("garbage=0.1", "garbled"); }

TEST_P(Faults, DamagedRequestsFailTheirCommands) {
  expect_failures_and_successes("bad-request=0.1", "damaged");
}

TEST_P(Faults, InputOutputErrorsFailTheirCommands) {
  if (!uses_fuse()) GTEST_SKIP() << "pipes have no such error";
  restart({"--fault", "eio=0.05"});
  notice_restart();
  for (unsigned round = 0; round < 400 && session->round_trip(); ++round) {
  }
  expect_reason("Input/output error");
  EXPECT_FALSE(session->round_trip());
  expect_reason("restart the board");
  restart({});
  expect_recovery();
}

TEST_P(Faults, InterruptionsAndBusyFilesOnlyDelay) {
  if (!uses_fuse()) GTEST_SKIP() << "pipes have no such errors";
  restart({"--fault", "eintr=0.5", "--fault", "ebusy=0.7", "--fault", "short=0.5"});
  expect_recovery();
}

TEST_P(Faults, BuffersSurviveAFailedRead) {
  restart({"--fault", "garbage=0.15"});
  // After a failed launch, the next one leaves its output on the host, where no read can fail.
  for (unsigned tries = 0; tries < 100 && !(session->round_trip() && session->round_trip()); ++tries) {
  }
  for (const bool wanted : {false, true}) {
    std::optional<Words> output = session->read_again();
    for (unsigned tries = 0; tries < 200 && output.has_value() != wanted; ++tries)
      output = session->read_again();
    ASSERT_EQ(output.has_value(), wanted);
    if (output) EXPECT_EQ(*output, session->last_output);
  }
}

TEST_P(Faults, TheOutputOfAFailedLaunchCannotBeReadFromTheChipOrTheHost) {
  restart({"--fault", "garbage=0.3"});
  for (const size_t words : {size_t{3000}, chip_words + 5000}) {
    std::optional<bool> reads;
    for (unsigned tries = 0; tries < 100 && !reads; ++tries)
      reads = session->reads_after_failed_launch(words);
    EXPECT_EQ(reads, false);
  }
}

TEST_P(Faults, TheParentRecoversWhileAForkedChildLives) {
  restart({"--fault", "garbage=0.1", "--seed", "7"});
  for (unsigned tries = 0; tries < 100 && !session->round_trip(); ++tries) {
  }
  const pid_t child = fork();
  if (child == 0) _exit(static_cast<int>(sleep(300)));
  unsigned recoveries = 0;
  bool failed = false;
  for (unsigned round = 0; round < 60 && recoveries < 2; ++round) {
    const bool succeeded = session->round_trip();
    recoveries += succeeded && failed;
    failed = !succeeded;
  }
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_EQ(recoveries, 2);
}

TEST_P(Faults, SilenceEndsInATimeOut) {
  restart({"--fault", "hang=1"});
  session->read_again();
  session->take_reasons();
  EXPECT_FALSE(session->round_trip());
  expect_reason("has not answered for 2000 ms");
  restart({});
  expect_recovery();
}

TEST_P(Faults, AKilledSimulatorFailsTheLaunchAndLosesTheBuffers) {
  Event launch = session->start_long_launch();
  while (info<cl_int>(clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  simulator->kill();
  EXPECT_EQ(clWaitForEvents(1, launch.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  expect_reason(board_folder());

  restart({});
  EXPECT_FALSE(session->read_again());
  expect_reason("write the buffer again");
  EXPECT_TRUE(session->round_trip());
}

TEST_P(Faults, AWrongBitstreamIsNamed) {
  restart({"--bitstream", shipped("plain/doubler")});
  notice_restart();
  EXPECT_FALSE(session->round_trip());
  expect_reason("doubles what it is sent");
  restart({"--bitstream", TANDEM_OTHER_BITSTREAM});
  EXPECT_FALSE(session->round_trip());
  expect_reason("another bitstream");
  restart({});
  expect_recovery();
}

INSTANTIATE_TEST_SUITE_P(On, Faults, ::testing::Values("fuse", "pipes"),
                         [](const auto& about) { return about.param; });

}  // namespace
}  // namespace tandem::test
