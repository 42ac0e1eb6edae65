// The simulator's FUSE files follow the Linux driver's rules. The logic is the loopback.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <optional>

#include "xillybus/simulator.hpp"

namespace tandem::test {
namespace {

class DeviceFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!fuse_works()) GTEST_SKIP() << "FUSE cannot be mounted here";
    start({"--autoflush-ms", "-1", "--buffer-bytes", "64"});
  }

  void start(std::vector<std::string> options) {
    TearDown();
    options.insert(options.end(), {"--bitstream", shipped("plain/loopback")});
    simulator.emplace(options);
    reader = open_file("read_32", O_RDONLY | O_NONBLOCK);
    writer = open_file("write_32", O_WRONLY | O_NONBLOCK);
  }

  void TearDown() override {
    close(std::exchange(reader, -1));
    close(std::exchange(writer, -1));
  }

  static int open_file(const std::string& name, int flags) {
    return open((board_folder() + "/xillybus_" + name).c_str(), flags | O_CLOEXEC);
  }

  static bool becomes(int fd, short event, int within_ms) {
    pollfd file{fd, event, 0};
    return poll(&file, 1, within_ms) == 1;
  }

  // What a blocking read gives when it asks for more than will come.
  std::string receive() const {
    std::string text(1000, '\0');
    fcntl(reader, F_SETFL, 0);
    text.resize(std::max<ssize_t>(0, read(reader, text.data(), text.size())));
    return text;
  }

  std::optional<Simulator> simulator;
  int reader = -1;
  int writer = -1;
};

TEST_F(DeviceFiles, AreExclusiveOneWayStreams) {
  EXPECT_EQ(open_file("write_32", O_WRONLY), -1);
  EXPECT_EQ(errno, EBUSY);
  EXPECT_EQ(open_file("write_8", O_RDONLY), -1);
  EXPECT_EQ(errno, ENODEV);
  EXPECT_EQ(lseek(reader, 4, SEEK_SET), -1);
  EXPECT_EQ(errno, ESPIPE);
  char byte = 0;
  EXPECT_EQ(read(reader, &byte, 1), -1);
  EXPECT_EQ(errno, EAGAIN);
}

TEST_F(DeviceFiles, HoldBackPartFilledBuffersAndWords) {
  ASSERT_EQ(write(writer, "abcdef", 6), 6);
  EXPECT_FALSE(becomes(reader, POLLIN, 50));
  fsync(writer);
  EXPECT_EQ(receive(), "abcd");
  ASSERT_EQ(write(writer, "gh", 2), 2);
  close(dup(writer));
  EXPECT_EQ(receive(), "efgh");
}

TEST_F(DeviceFiles, FillUpAndThenTimeOutOnClose) {
  const std::string block(4096, 'x');
  EXPECT_EQ(write(writer, block.data(), block.size()), 4 * 64);
  size_t total = 0;
  while (total < 100'000 && becomes(writer, POLLOUT, 100)) total += write(writer, block.data(), block.size());
  EXPECT_LT(total, block.size());
  EXPECT_EQ(close(std::exchange(writer, -1)), -1);
  EXPECT_EQ(errno, ETIMEDOUT);
}

TEST_F(DeviceFiles, HaveTheBuffersOfXillinux) {
  const std::string block(4096, 'x');
  const auto capacity = [&](int file) {
    ssize_t total = 0;
    for (ssize_t count = 0; count >= 0; count = write(file, block.data(), block.size())) total += count;
    return total;
  };
  // A timer must not send a buffer part-filled.
  start({"--fault", "hang=1", "--autoflush-ms", "-1"});
  EXPECT_EQ(capacity(writer), 32 * (128 << 10));
  const int narrow = open_file("write_8", O_WRONLY | O_NONBLOCK);
  EXPECT_EQ(capacity(narrow), 8 * (16 << 10));
  close(narrow);
}

TEST_F(DeviceFiles, SpendAWholeBufferOnEachFlush) {
  start({"--fault", "hang=1"});
  int flushes = 0;
  for (; flushes < 100 && write(writer, "word", 4) == 4; ++flushes) fsync(writer);
  EXPECT_EQ(errno, EAGAIN);
  EXPECT_EQ(flushes, 32);
}

TEST_F(DeviceFiles, FlushByThemselvesOnlyOnceEarlierBuffersAreTaken) {
  start({});
  ASSERT_EQ(write(writer, "word", 4), 4);
  EXPECT_EQ(receive(), "word");

  start({"--fault", "hang=1", "--buffer-bytes", "64"});
  const std::string block(4096, 'x');
  ASSERT_EQ(write(writer, block.data(), 68), 68);
  EXPECT_FALSE(becomes(reader, POLLIN, 50));
  EXPECT_EQ(write(writer, block.data(), block.size()), 4 * 64 - 68);
}

TEST_F(DeviceFiles, NeverRecoverFromAFatalError) {
  start({"--fault", "eio=1"});
  EXPECT_EQ(write(writer, "word", 4), -1);
  EXPECT_EQ(errno, EIO);
  TearDown();
  for (const char* name : {"write_32", "write_8"}) {
    EXPECT_EQ(open_file(name, O_WRONLY), -1);
    EXPECT_EQ(errno, EIO);
  }
}

}  // namespace
}  // namespace tandem::test
