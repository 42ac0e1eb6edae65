// Why there is no device, and what the shell does with requests that the driver never sends.
#include <gtest/gtest.h>

#include <fstream>

#include "devices/xillybus/board.hpp"
#include "xillybus/simulator.hpp"

namespace tandem::xillybus {
namespace {

using test::shipped;
using test::Simulator;

template <class Action>
void expect_refusal(const std::string& reason, Action action) {
  try {
    action();
    ADD_FAILURE() << "no refusal with: " << reason;
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(reason), std::string::npos) << error.what();
  }
}

void expect_no_device(const std::string& parameters, const std::string& reason) {
  expect_refusal(reason, [&] {
    const Board board(parse_parameters({0, "dir=" + test::board_folder() + "," + parameters}));
  });
}

std::string scratch_file(const std::string& text) {
  std::string path = test::board_folder() + ".xml";
  std::ofstream(path) << text;
  return path;
}

LinkFiles files() {
  const std::string prefix = test::board_folder() + "/xillybus_";
  return {prefix + "write_32", prefix + "read_32", std::chrono::seconds(10)};
}

TEST(Probe, BadParametersAreNamed) {
  for (const char* item : {"colour=red", "write", "write=", "timeout_ms=0", "timeout_ms=1.5"}) {
    expect_no_device(item, std::string("POCL_XILLYBUS0_PARAMETERS has \"") + item);
  }
  expect_no_device("manifest=/no/such.xml", "cannot read the manifest /no/such.xml");
  expect_refusal("POCL_XILLYBUS1_PARAMETERS", [] { parse_parameters({1, ""}); });
}

TEST(Probe, AnOrdinaryFileIsNotOverwritten) {
  const Simulator simulator;
  expect_no_device("write=" + scratch_file("precious"), "is not a Xillybus device file");
}

TEST(Probe, PlainLogicIsRecognised) {
  const std::string shell = "manifest=" + scratch_file("<manifest version='1'><shell/></manifest>");
  {
    const Simulator simulator({"--bitstream", shipped("plain/loopback")});
    expect_no_device(shell, "echoes what it is sent");
    expect_no_device("manifest=" + shipped("plain/doubler/manifest.xml"), "fails the manifest's test");
  }
  const Simulator simulator({"--bitstream", shipped("plain/doubler")});
  expect_no_device(shell, "plain/doubler/manifest.xml");
}

TEST(Probe, AStaleBitstreamIsRefused) {
  const Simulator simulator;
  const std::string manifest =
      scratch_file("<manifest version='1'><shell><kernel name='double_u32' hash='1:0'/></shell></manifest>");
  expect_no_device("manifest=" + manifest, "does not hold the kernel double_u32");
}

TEST(Probe, ABoardServesOneUserAtATime) {
  for (const char* kind : {"auto", "pipes"}) {
    const Simulator simulator({"--files", kind});
    std::optional<Shell> first(files());
    expect_no_device("timeout_ms=50", "other program");
    first.reset();
    EXPECT_EQ(Shell(files()).memory().size(), 256 << 10);
  }
}

TEST(Shell, RefusesWhatItCannotDoAndKeepsItsMemory) {
  const Simulator simulator;
  Shell shell(files());
  const Bytes stored(5, std::byte{42});
  shell.write(1, stored);
  const Source nothing = [](Bytes&) { return false; };
  for (const Request& request : {Request{Operation::read, {(256 << 10) - 3, 4}},
                                 Request{Operation::write, {UINT32_MAX, 8}, {}, nothing},
                                 Request{Operation::launch, {2, 4}, {}, nothing}, Request{Operation{9}}}) {
    expect_refusal("refused", [&] { shell.exchange(request, [](Exchange&) {}); });
  }
  Bytes back(5);
  shell.read(1, back);
  EXPECT_EQ(back, stored);
}

TEST(Shell, NoticesAnotherUserBetweenConnections) {
  const Simulator simulator;
  Shell shell(files());
  Bytes bytes(8);
  shell.write(0, bytes);
  expect_refusal("refused", [&] { shell.exchange({Operation{9}}, [](Exchange&) {}); });
  Shell(files()).write(0, Bytes(8, std::byte{1}));
  expect_refusal("write the buffer again", [&] { shell.read(0, bytes); });
}

TEST(Shell, ServesOnlyItsOwner) {
  const Simulator simulator;
  Link link(files());
  expect_refusal("reloaded", [&] { const Exchange exchange(link, 1, 5, {Operation::read, {0, 4}}); });
}

}  // namespace
}  // namespace tandem::xillybus
