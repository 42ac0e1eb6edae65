// Whatever the logic replies, a command ends or fails with an Error, and stays within its buffers.
//
// An input is a manifest, a line of "==", and noise. This file takes the place of link.cpp with logic that
// holds the manifest and answers each request well, with zeros, until the noise is laid over its replies by
// exclusive or. It opens no file.
#include <zlib.h>

#include <cstring>
#include <deque>

#include "devices/xillybus/board.hpp"
#include "devices/xillybus/launch.hpp"
#include "fuzz/fuzzer.hpp"

// The checksum would stop every reply that has noise.
uLong crc32(uLong, const Bytef*, uInt) { return 0; }

namespace tandem::xillybus {
namespace {

constexpr uint32_t chip_bytes = 4096;
constexpr size_t buffer_bytes = 1100;

struct Logic {
  std::string_view manifest;
  std::string_view noise;
  Bytes reply;  // zeros follow
  size_t sent = 0;

  void answer(std::span<const std::byte> request) {
    uint32_t header[3];  // command, tag and token
    std::memcpy(header, request.data(), sizeof header);
    reply.clear();
    sent = 0;
    append({0xA7D40000 | (header[0] & 0xffff), header[1], 0});
    if (static_cast<Operation>(header[0]) != Operation::identify) return;
    append({chip_bytes, header[2], static_cast<uint32_t>(manifest.size())});
    for (const char letter : manifest) reply.push_back(static_cast<std::byte>(letter));
  }

  void append(std::initializer_list<uint32_t> words) {
    for (const std::byte byte : std::as_bytes(std::span(words))) reply.push_back(byte ^ take_noise());
  }

  std::byte take_noise() {
    if (noise.empty()) return {};
    const char letter = noise.front();
    noise.remove_prefix(1);
    return static_cast<std::byte>(letter ^ '.');  // so that a seed can be read
  }

  std::byte next() { return sent < reply.size() ? reply[sent++] : take_noise(); }
} logic;

struct Buffer {
  Bytes host = Bytes(buffer_bytes);
  std::unique_ptr<Storage> storage;

  Span span() { return {.host = host.data(), .size = host.size(), .storage = storage.get()}; }
};

// Every other buffer is on the chip, while there is room.
void launch(Board& board, const LogicKernel& kernel, size_t items, bool first_is_on_chip) {
  const auto program = std::make_shared<LogicProgram>();
  program->logic = {kernel};
  Launch launch{.executable = program, .range = {.offset = {items % 3, 0, 0}, .global = {items, 1, 1}}};
  std::deque<Buffer> buffers;
  for (const ArgumentInfo& argument : kernel.info.arguments) {
    if (argument.kind == ArgumentKind::value) {
      launch.arguments.push_back({.position = launch.values.size(), .size = argument.size});
      launch.values.resize(launch.values.size() + argument.size, static_cast<std::byte>(items % 2));
      continue;
    }
    Buffer& buffer = buffers.emplace_back();
    if (buffers.size() % 2 == first_is_on_chip) buffer.storage = board.allocate(buffer_bytes);
    launch.arguments.push_back({.memory = buffer.span()});
  }
  check_launch(kernel, launch);
  board.run(std::move(launch));
}

template <class Action>
void allow_errors(Action action) {
  try {
    action();
  } catch (const Error& error) {
    fuzz::expect(error.code() < 0 && *error.what() != '\0', "a failure has a code and a reason");
  }
}

void use_board() {
  Board board(Parameters{.folder = "mock"});
  for (const LogicKernel& kernel : board.kernels()) {
    allow_errors([&] { launch(board, kernel, 6, true); });
    allow_errors([&] { launch(board, kernel, 301, false); });
  }
}

}  // namespace

Link::File::File(const std::string&, int, std::chrono::milliseconds) {}
Link::File::~File() {}  // NOLINT(modernize-use-equals-default)

Link::Link(LinkFiles files) : files_(std::move(files)), reader_({}, 0, {}), writer_({}, 0, {}) {}

void Link::send(Source source) {  // NOLINT(performance-unnecessary-value-param)
  outgoing_.clear();
  for (size_t before = 0; source(outgoing_) && outgoing_.size() != before;) before = outgoing_.size();
  logic.answer(outgoing_);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static)
void Link::receive(std::span<std::byte> into, std::chrono::milliseconds) {
  for (std::byte& byte : into) byte = logic.next();
}

void Link::finish() {}
bool Link::simulated() const { return true; }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace tandem::xillybus

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tandem::xillybus;
  constexpr std::string_view divider = "==\n";
  const std::string_view input = tandem::fuzz::as_text(data, size);
  const size_t end = input.find(divider);
  logic = {.manifest = input.substr(0, end),
           .noise = end == std::string_view::npos ? "" : input.substr(end + divider.size())};
  allow_errors(use_board);
  return 0;
}
