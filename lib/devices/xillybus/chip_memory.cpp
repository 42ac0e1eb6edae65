#include "devices/xillybus/chip_memory.hpp"

namespace tandem::xillybus {

struct ChipMemory::Block final : Storage {
  Block(ChipMemory& memory, size_t address, size_t bytes) : memory(memory), address(address), bytes(bytes) {}

  ~Block() override {
    const std::scoped_lock lock(memory.mutex_);
    memory.free_.add(address, bytes);
  }

  ChipMemory& memory;
  size_t address;
  size_t bytes;
};

void ChipMemory::set_size(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  size_ = bytes;
  free_ = lost_ = {};
  free_.add(0, bytes);
}

std::unique_ptr<Storage> ChipMemory::allocate(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const std::optional<size_t> address = free_.best_fit(bytes);
  if (!address) return nullptr;
  free_.remove(*address, bytes);
  lost_.remove(*address, bytes);
  return std::make_unique<Block>(*this, *address, bytes);
}

size_t ChipMemory::address(const Span& span) {
  return static_cast<Block*>(span.storage)->address + span.offset;
}

void ChipMemory::lose(size_t address, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  lost_.add(address, bytes);
}

void ChipMemory::regain(size_t address, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  lost_.remove(address, bytes);
}

bool ChipMemory::is_lost(size_t address, size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return lost_.overlaps(address, bytes);
}

void ChipMemory::require_intact(size_t address, size_t bytes) {
  require(!is_lost(address, bytes), CL_OUT_OF_RESOURCES,
          "a buffer's contents on the board were lost, to a failed command, a restart or another program: "
          "write the buffer again");
}

}  // namespace tandem::xillybus
