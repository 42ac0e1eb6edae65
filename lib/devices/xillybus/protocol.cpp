#include "devices/xillybus/protocol.hpp"

#include <zlib.h>

#include <algorithm>

namespace tandem::xillybus {
namespace {

constexpr uint32_t request_magic = 0x7A4D;
constexpr uint32_t reply_magic = 0xA7D4;
constexpr uint32_t version = 1;

enum class Status : uint32_t { ok, bad_magic, bad_version, bad_check, bad_operation, bad_operand, not_owner };

uint32_t first_word(uint32_t magic, Operation operation) {
  return magic << 16 | version << 8 | static_cast<uint32_t>(operation);
}

uint32_t add_to_crc(uint32_t crc, std::span<const std::byte> bytes) {
  return bytes.empty() ? crc : crc32(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

Source frame(std::vector<uint32_t> header, Source data) {
  header.push_back(add_to_crc(0, std::as_bytes(std::span(header))));
  return [header = std::move(header), data = std::move(data), crc = uint32_t{0}](Bytes& out) mutable {
    append(out, header);
    header.clear();
    if (!data) return false;
    const size_t start = out.size();
    const bool more = data(out);
    crc = add_to_crc(crc, std::span(out).subspan(start));
    if (!more) append(out, {&crc, 1});
    return more;
  };
}

[[noreturn]] void fail_plain(const char* behaviour, const char* example) {
  fail(CL_OUT_OF_RESOURCES, std::string("the logic ") + behaviour +
                                ", so it is not Tandem's shell: load a bitstream from tandem-cc, or name "
                                "share/tandem/plain/" +
                                example + "/manifest.xml with manifest= in the device's parameters");
}

void require_ok(uint32_t status) {
  switch (static_cast<Status>(status)) {
    case Status::ok: return;
    case Status::not_owner: throw Glitch("the logic was reloaded while it was in use");
    case Status::bad_operation:
    case Status::bad_operand: throw Glitch("the logic refused a request that its manifest allows");
    case Status::bad_magic:
    case Status::bad_version:
    case Status::bad_check: throw Glitch("a request was damaged on its way to the logic");
  }
  fail_garbled();
}

}  // namespace

void append(Bytes& out, std::span<const uint32_t> words) {
  const auto bytes = std::as_bytes(words);
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void fail_garbled() {
  throw Glitch("the logic's reply is garbled: check that the right bitstream is loaded");
}

Exchange::Exchange(Link& link, uint32_t tag, uint32_t token, Request request)
    : link_(link), grace_(request.grace) {
  const uint32_t command = first_word(request_magic, request.operation);
  std::vector<uint32_t> header{command, tag, token};
  header.insert(header.end(), request.operands.begin(), request.operands.end());
  header.insert(header.end(), request.setup.begin(), request.setup.end());
  link.send(frame(std::move(header), std::move(request.data)));

  const uint32_t answer = receive_word();
  const uint32_t answer_tag = receive_word();
  if (answer == command && answer_tag == tag) fail_plain("echoes what it is sent", "loopback");
  if (answer == 2 * command && answer_tag == 2 * tag) fail_plain("doubles what it is sent", "doubler");
  if (answer >> 16 != reply_magic || answer_tag != tag) fail_garbled();

  const uint32_t status = receive_word();
  const uint32_t answer_version = answer >> 8 & 0xFF;
  if (answer_version != version && status == static_cast<uint32_t>(Status::bad_version)) {
    fail(CL_OUT_OF_RESOURCES, "the logic speaks version " + std::to_string(answer_version) +
                                  " of the protocol: update Tandem, or make the bitstream with this one");
  }
  require_ok(status);
  if (answer != first_word(reply_magic, request.operation)) fail_garbled();
}

void Exchange::receive(std::span<std::byte> into) {
  link_.receive(into, grace_);
  crc_ = add_to_crc(crc_, into);
}

uint32_t Exchange::receive_word() {
  uint32_t word = 0;
  receive(std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

void Exchange::receive_padded(std::span<std::byte> into) {
  std::array<std::byte, word_bytes> padding{};
  receive(into);
  receive(std::span(padding).first(words_for(into.size()) * word_bytes - into.size()));
}

uint64_t Exchange::finish() {
  const uint32_t status = receive_word();
  const uint64_t low = receive_word();
  const uint64_t high = receive_word();
  const uint32_t expected = crc_;
  if (receive_word() != expected) fail_garbled();
  require_ok(status);
  link_.finish();
  return high << 32 | low;
}

}  // namespace tandem::xillybus
