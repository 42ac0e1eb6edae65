// The SPIR-V reader. It gets every module, even those that the validator refuses.
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <cstring>
#include <random>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/read.hpp"
#include "compiler/spirv/validate.hpp"

namespace {

using namespace tandem;

template <class Work>
void allowing_refusal(Work work) {
  try {
    work();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Changes one instruction and keeps the framing, which random bytes seldom would.
void mutate(std::vector<uint32_t>& words, std::minstd_rand& random) {
  std::vector<size_t> starts;
  for (size_t at = 5; at < words.size() && words[at] >> 16 && words[at] >> 16 <= words.size() - at;
       at += words[at] >> 16)
    starts.push_back(at);
  if (starts.empty()) return;
  const size_t index = random() % starts.size();
  const auto own = words.begin() + starts[index];
  const auto other =
      words.begin() +
      starts[random() % 2 ? random() % starts.size() : index - std::min<size_t>(index, random() % 8)];
  const uint32_t length = *own >> 16;
  const uint32_t borrowed = other[random() % (*other >> 16)];
  uint32_t& operand = own[length > 1 ? 1 + random() % (length - 1) : 0];
  switch (random() % 10) {
    case 0: *own = length << 16 | (*other & 0xffff); break;
    case 1: *own = length << 16 | ((*own + random() % 17 - 8) & 0xffff); break;
    case 2: words.erase(own, own + length); break;
    case 3:
      std::rotate(std::min(own, other), std::max(own, other),
                  std::max(own, other) + (*std::max(own, other) >> 16));
      break;
    case 4: *own += 1 << 16, words.insert(own + length, borrowed); break;
    case 5: *own -= 1 << 16, words.erase(own + length - 1); break;
    case 6: operand = random() % 2 ? random() % 210 : (1U << random() % 32) - random() % 2; break;
    case 7: operand += random() % 9 - 4; break;
    default: operand = borrowed;
  }
}

}  // namespace

// LLVM's inline code would poison memory that its compiled code, which has no sanitizer, then reuses.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() { return "allow_user_poisoning=0"; }

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  if (words.empty()) return size;
  std::memcpy(words.data(), data, words.size() * sizeof(uint32_t));
  std::minstd_rand random(seed);
  mutate(words, random);
  size = std::min(capacity, words.size() * sizeof(uint32_t));
  std::memcpy(data, words.data(), size);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  allowing_refusal([&] {
    spirv::Specializable module(bytes);
    const uint64_t value = 3;
    module.set(0, &value);
    const spirv::Stream stream(module.bytes());
    allowing_refusal([&] { spirv::validate(stream); });
    for (const uint32_t bits : {32, 64}) {
      llvm::LLVMContext context;
      allowing_refusal(
          [&] { compiler::write_bitcode(*spirv::read_module(context, stream, {.address_bits = bits})); });
    }
  });
  return 0;
}
