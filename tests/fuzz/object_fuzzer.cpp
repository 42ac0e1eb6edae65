// An ELF object is loaded or refused with a reason. Its code is never run.
#include <cstring>
#include <stdexcept>

#include "devices/cpu/loaded_object.hpp"
#include "devices/cpu/relocation.hpp"
#include "fuzz/fuzzer.hpp"

namespace tandem::fuzz {
namespace {

void load(std::string_view bytes) {
  static const int imported = 0;
  try {
    const cpu::LoadedObject object(bytes,
                                   [](std::string_view name) { return name.empty() ? nullptr : &imported; });
    object.symbol("subject");
  } catch (const std::runtime_error& refusal) {
    expect(*refusal.what() != '\0', "a refusal has a reason");
  }
}

// The loader takes only the host's objects, so the input's end is also made a relocation for each processor.
void relocate(std::string_view bytes) {
  struct {
    uint16_t type;
    uint8_t room;
    uint64_t address, symbol;
    int64_t addend;
  } fields{};
  if (bytes.size() < sizeof fields) return;
  std::memcpy(&fields, bytes.data() + bytes.size() - sizeof fields, sizeof fields);
  for (const cpu::Processor& processor :
       {cpu::x86_64_processor, cpu::aarch64_processor, cpu::arm_processor}) {
    std::vector<std::byte> place(fields.room % 16, std::byte{fields.room});
    try {
      processor.relocate({.type = fields.type,
                          .place = place,
                          .address = fields.address,
                          .symbol = fields.symbol,
                          .addend = fields.addend,
                          .callee = fields.symbol,
                          .slot = fields.symbol});
    } catch (const std::runtime_error& refusal) {
      expect(*refusal.what() != '\0', "a refusal has a reason");
    }
  }
}

}  // namespace
}  // namespace tandem::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tandem::fuzz;
  load(as_text(data, size));
  relocate(as_text(data, size));
  return 0;
}
