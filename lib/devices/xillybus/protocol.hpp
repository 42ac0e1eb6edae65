// The frames of the shell's wire protocol, version 1. docs/fpga.md describes them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "devices/xillybus/link.hpp"

namespace tandem::xillybus {

static_assert(std::endian::native == std::endian::little);

inline constexpr size_t word_bytes = 4;
inline constexpr unsigned clock_mhz = 100;

enum class Operation : uint8_t { identify, write, read, launch };

struct Request {
  Operation operation;
  std::array<uint32_t, 4> operands{};
  std::vector<uint32_t> setup{};  // a launch's descriptors and scalars
  Source data{};                  // whole words; only, and always, for a write or a launch
  std::chrono::milliseconds grace{};
};

// One request and its reply.
class Exchange {
 public:
  // Returns once the logic has accepted the request.
  Exchange(Link& link, uint32_t tag, uint32_t token, Request request);

  // The reply's body, which may be trusted only once `finish` has returned.
  void receive(std::span<std::byte> into);
  uint32_t receive_word();
  void receive_padded(std::span<std::byte> into);

  // Returns the cycles that the logic counted.
  uint64_t finish();

 private:
  Link& link_;
  std::chrono::milliseconds grace_;
  uint32_t crc_ = 0;
};

void append(Bytes& out, std::span<const uint32_t> words);

[[noreturn]] void fail_garbled();

inline constexpr size_t words_for(uint64_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

}  // namespace tandem::xillybus
