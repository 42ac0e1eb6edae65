// A board that holds Tandem's shell. After a failure, the next call connects afresh.
#pragma once

#include <optional>
#include <utility>

#include "devices/xillybus/chip_memory.hpp"
#include "devices/xillybus/protocol.hpp"

namespace tandem::xillybus {

// For one thread at a time, except for its memory.
class Shell {
 public:
  explicit Shell(LinkFiles files);

  const std::string& manifest_text() const { return manifest_text_; }
  bool simulated() const { return simulated_; }
  ChipMemory& memory() { return memory_; }

  // Brings `memory` up to date with what happened to the board while it was not connected.
  void connect();

  void write(size_t address, std::span<const std::byte> bytes);
  void read(size_t address, std::span<std::byte> bytes);
  void exchange(Request request, const std::function<void(Exchange&)>& read_body);

  // Of the requests since the last call.
  uint64_t take_cycles() { return std::exchange(cycles_, 0); }

 private:
  void identify();

  LinkFiles files_;
  std::optional<Link> link_;
  uint32_t tag_;
  uint32_t token_;  // the logic holds the same for as long as its memory is ours
  uint64_t cycles_ = 0;
  std::string manifest_text_;
  bool simulated_ = false;
  ChipMemory memory_;
};

}  // namespace tandem::xillybus
