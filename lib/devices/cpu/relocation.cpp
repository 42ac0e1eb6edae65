#include "devices/cpu/relocation.hpp"

#include <elf.h>

#include <cstring>
#include <stdexcept>
#include <string>

namespace tandem::cpu {
namespace {

using Bytes = std::span<std::byte>;

std::byte* field(Bytes place, size_t size) {
  if (place.size() < size) throw std::runtime_error("a relocation runs past its section");
  return place.data();
}

template <class T>
void put(Bytes place, T value) {
  std::memcpy(field(place, sizeof value), &value, sizeof value);
}

uint32_t word_at(Bytes place) {
  uint32_t word = 0;
  std::memcpy(&word, field(place, sizeof word), sizeof word);
  return word;
}

void put_bits(Bytes place, unsigned lowest, unsigned count, uint64_t value) {
  const uint32_t mask = ((uint64_t{1} << count) - 1) << lowest;
  put<uint32_t>(place, (word_at(place) & ~mask) | ((value << lowest) & mask));
}

int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

uint64_t fitted(uint64_t value, unsigned bits) {
  if (sign_extend(value, bits) != static_cast<int64_t>(value)) {
    throw std::runtime_error("a relocation is out of range");
  }
  return value;
}

[[noreturn]] void unknown(uint32_t type) {
  throw std::runtime_error("unknown relocation type " + std::to_string(type));
}

void relocate_x86_64(const Relocation& r) {
  const auto relative = [&](uint64_t to) { put<uint32_t>(r.place, fitted(to + r.addend - r.address, 32)); };
  switch (r.type) {
    case R_X86_64_NONE: return;
    case R_X86_64_64: return put<uint64_t>(r.place, r.symbol + r.addend);
    case R_X86_64_PC64: return put<uint64_t>(r.place, r.symbol + r.addend - r.address);
    case R_X86_64_PC32: return relative(r.symbol);
    case R_X86_64_PLT32: return relative(r.callee);
    case R_X86_64_GOTPCREL:
    case R_X86_64_GOTPCRELX:
    case R_X86_64_REX_GOTPCRELX: return relative(r.slot);
    default: unknown(r.type);
  }
}

void write_x86_64_stub(Bytes stub, uint64_t destination) {
  put<uint64_t>(stub, 0xcccc'0000'0002'25ff);  // jmp *2(%rip)
  put<uint64_t>(stub.subspan(8), destination);
}

void put_page(Bytes adrp, uint64_t address, uint64_t of) {
  const uint64_t pages = fitted((of >> page_bits) - (address >> page_bits), 21);
  put_bits(adrp, 29, 2, pages);
  put_bits(adrp, 5, 19, pages >> 2);
}

void put_branch(Bytes place, uint64_t address, uint64_t to) {
  put<uint32_t>(place, 0x14000000);
  put_bits(place, 0, 26, fitted(to - address, 28) >> 2);
}

// By erratum 843419 of the Cortex-A53, a load or store soon after an ADRP in the last two words of a page
// may use a wrong address. So such an ADRP moves to where a branch follows it.
void relocate_adrp(const Relocation& r, uint64_t of) {
  constexpr uint64_t last_two_words = 0xff8;
  if ((r.address & last_two_words) != last_two_words) return put_page(r.place, r.address, of);
  field(r.detour, detour_bytes);
  const Bytes detour = r.detour.subspan(r.address & 4 ? 8 : 0);
  const auto address = reinterpret_cast<uintptr_t>(detour.data());
  put(detour, word_at(r.place));
  put_page(detour, address, of);
  put_branch(detour.subspan(4), address + 4, r.address + 4);
  put_branch(r.place, r.address, address);
}

void relocate_aarch64(const Relocation& r) {
  const uint64_t target = r.symbol + r.addend;
  const auto in_page = [&](uint64_t of, unsigned scale) { put_bits(r.place, 10, 12, (of & 0xfff) >> scale); };
  switch (r.type) {
    case R_AARCH64_NONE: return;
    case R_AARCH64_ABS64: return put<uint64_t>(r.place, target);
    case R_AARCH64_PREL64: return put<uint64_t>(r.place, target - r.address);
    case R_AARCH64_PREL32: return put<uint32_t>(r.place, fitted(target - r.address, 32));
    case R_AARCH64_CALL26:
    case R_AARCH64_JUMP26: return put_bits(r.place, 0, 26, fitted(r.callee + r.addend - r.address, 28) >> 2);
    case R_AARCH64_ADR_PREL_PG_HI21: return relocate_adrp(r, target);
    case R_AARCH64_ADR_GOT_PAGE: return relocate_adrp(r, r.slot);
    case R_AARCH64_ADD_ABS_LO12_NC:
    case R_AARCH64_LDST8_ABS_LO12_NC: return in_page(target, 0);
    case R_AARCH64_LDST16_ABS_LO12_NC: return in_page(target, 1);
    case R_AARCH64_LDST32_ABS_LO12_NC: return in_page(target, 2);
    case R_AARCH64_LDST64_ABS_LO12_NC: return in_page(target, 3);
    case R_AARCH64_LDST128_ABS_LO12_NC: return in_page(target, 4);
    case R_AARCH64_LD64_GOT_LO12_NC: return in_page(r.slot, 3);
    default: unknown(r.type);
  }
}

void write_aarch64_stub(Bytes stub, uint64_t destination) {
  put<uint64_t>(stub, 0xd61f0200'58000050);  // ldr x16, .+8; br x16
  put<uint64_t>(stub.subspan(8), destination);
}

// Kernels use the ARM instruction set. Imports may be Thumb code, which their stubs switch to.
void relocate_arm(const Relocation& r) {
  if (r.type == R_ARM_NONE || r.type == R_ARM_V4BX) return;
  const uint32_t word = word_at(r.place);
  const auto move = [&](uint64_t base, unsigned shift) {
    const uint64_t value = (base + sign_extend(((word >> 4) & 0xf000) | (word & 0xfff), 16)) >> shift;
    put_bits(r.place, 0, 12, value);
    put_bits(r.place, 16, 4, value >> 12);
  };
  switch (r.type) {
    case R_ARM_ABS32: return put<uint32_t>(r.place, r.symbol + word);
    case R_ARM_REL32: return put<uint32_t>(r.place, r.symbol + word - r.address);
    case R_ARM_GOT_PREL: return put<uint32_t>(r.place, r.slot + word - r.address);
    case R_ARM_CALL:
    case R_ARM_JUMP24:
      return put_bits(r.place, 0, 24, fitted(r.callee + sign_extend(word, 24) * 4 - r.address, 26) >> 2);
    case R_ARM_MOVW_ABS_NC: return move(r.symbol, 0);
    case R_ARM_MOVT_ABS: return move(r.symbol, 16);
    case R_ARM_MOVW_PREL_NC: return move(r.symbol - r.address, 0);
    case R_ARM_MOVT_PREL: return move(r.symbol - r.address, 16);
    default: unknown(r.type);
  }
}

void write_arm_stub(Bytes stub, uint64_t destination) {
  put<uint32_t>(stub, 0xe51ff004);  // ldr pc, [pc, #-4]
  put<uint32_t>(stub.subspan(4), destination);
}

}  // namespace

const Processor x86_64_processor{EM_X86_64, relocate_x86_64, write_x86_64_stub};
const Processor aarch64_processor{EM_AARCH64, relocate_aarch64, write_aarch64_stub};
const Processor arm_processor{EM_ARM, relocate_arm, write_arm_stub};

}  // namespace tandem::cpu
