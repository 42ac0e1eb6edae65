#include <elf.h>
#include <gtest/gtest.h>

#include <array>
#include <cstring>

#include "devices/cpu/loaded_object.hpp"
#include "devices/cpu/relocation.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::cpu {
namespace {

int host_variable = 1000;

int times_ten(int value) { return 10 * value; }

const void* resolve(std::string_view name) {
  if (name == "from_host") return reinterpret_cast<const void*>(times_ten);
  return name == "host_variable" ? &host_variable : nullptr;
}

std::string subject() { return test::read_file(LOADER_SUBJECT); }

bool loads(std::string_view object) {
  try {
    const LoadedObject loaded(object, resolve);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

TEST(Loader, RunsCodeWithItsDataAndImports) {
  const LoadedObject object(subject(), resolve);
  auto* function = reinterpret_cast<int (*)(int)>(object.symbol("subject"));
  ASSERT_NE(function, nullptr);
  EXPECT_EQ(function(2), 50 + 41 + 1000);
  EXPECT_EQ(function(3), 70 + 42 + 1000);
  EXPECT_EQ(*static_cast<int*>(object.symbol("counter")), 42);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(object.symbol("zeroed")) % (1 << 16), 0);
  EXPECT_EQ(object.symbol("from_host"), nullptr);
}

TEST(Loader, NamesAMissingImport) {
  try {
    const LoadedObject object(
        subject(), [](std::string_view name) { return name == "from_host" ? nullptr : resolve(name); });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_NE(std::string(error.what()).find("from_host"), std::string::npos);
  }
}

TEST(Loader, RefusesEveryTruncation) {
  const std::string object = subject();
  for (size_t size = 0; size < object.size(); size += 7) EXPECT_FALSE(loads(object.substr(0, size))) << size;
}

TEST(Loader, SurvivesDamageToAnyByte) {
  const std::string object = subject();
  size_t refused = 0;
  for (size_t index = 0; index < object.size(); ++index) {
    std::string damaged = object;
    damaged[index] = static_cast<char>(~damaged[index]);
    refused += !loads(damaged);
  }
  EXPECT_GT(refused, 100);
}

// The instruction at address 0x10000 after one relocation.
uint32_t relocated(const Processor& processor, uint32_t type, uint32_t instruction, uint64_t symbol) {
  std::array<std::byte, sizeof instruction> place{};
  std::memcpy(place.data(), &instruction, sizeof instruction);
  processor.relocate(
      {.type = type, .place = place, .address = 0x10000, .symbol = symbol, .callee = symbol, .slot = symbol});
  std::memcpy(&instruction, place.data(), sizeof instruction);
  return instruction;
}

TEST(Relocation, EncodesArmInstructions) {
  EXPECT_EQ(relocated(arm_processor, R_ARM_CALL, 0xebfffffe, 0x10100), 0xeb00003e);
  EXPECT_EQ(relocated(arm_processor, R_ARM_JUMP24, 0xeafffffe, 0xff00), 0xeaffffbe);
  EXPECT_EQ(relocated(arm_processor, R_ARM_MOVW_ABS_NC, 0xe3000004, 0x1234abc0), 0xe30a0bc4);
  EXPECT_EQ(relocated(arm_processor, R_ARM_MOVT_ABS, 0xe3400000, 0x1234abc0), 0xe3410234);
  EXPECT_EQ(relocated(arm_processor, R_ARM_GOT_PREL, 8, 0x10020), 0x28);
}

TEST(Relocation, EncodesAArch64Instructions) {
  EXPECT_EQ(relocated(aarch64_processor, R_AARCH64_CALL26, 0x94000000, 0xff00), 0x97ffffc0);
  EXPECT_EQ(relocated(aarch64_processor, R_AARCH64_ADR_PREL_PG_HI21, 0x90000008, 0x15123), 0xb0000028);
  EXPECT_EQ(relocated(aarch64_processor, R_AARCH64_LDST128_ABS_LO12_NC, 0x3dc00100, 0x15120), 0x3dc04900);
}

TEST(Relocation, MovesAnAdrpAwayFromTheEndOfItsPage) {
  alignas(4096) static std::array<uint32_t, 2048> words;
  const auto base = reinterpret_cast<uintptr_t>(words.data());
  const auto bytes = std::as_writable_bytes(std::span(words));
  for (const size_t index : {1021, 1022, 1023}) {
    words[index] = 0x90000008;  // adrp x8
    aarch64_processor.relocate({.type = R_AARCH64_ADR_PREL_PG_HI21,
                                .place = bytes.subspan(4 * index),
                                .address = base + 4 * index,
                                .symbol = base + 0x5123,
                                .detour = bytes.subspan(4 * 1100, detour_bytes)});
  }
  const auto branch = [](int from, int to) { return 0x14000000U | ((to - from) & 0x3ffffff); };
  EXPECT_EQ(words[1021], 0xb0000028);  // five pages on
  for (const auto& [place, detour] : {std::pair{1022, 1100}, {1023, 1102}}) {
    EXPECT_EQ(words[place], branch(place, detour));
    EXPECT_EQ(words[detour], 0x90000028);  // four pages on
    EXPECT_EQ(words[detour + 1], branch(detour + 1, place + 1));
  }
}

TEST(Relocation, RefusesWhatDoesNotFit) {
  EXPECT_THROW(relocated(arm_processor, R_ARM_CALL, 0xebfffffe, 0x8000000), std::runtime_error);
  EXPECT_THROW(relocated(x86_64_processor, R_X86_64_PC32, 0, uint64_t{1} << 40), std::runtime_error);
  EXPECT_THROW(relocated(x86_64_processor, R_X86_64_64, 0, 0), std::runtime_error);
  EXPECT_THROW(relocated(x86_64_processor, R_X86_64_TLSGD, 0, 0), std::runtime_error);
}

}  // namespace
}  // namespace tandem::cpu
