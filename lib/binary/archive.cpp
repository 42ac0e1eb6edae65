#include "binary/archive.hpp"

namespace tandem {

uint64_t Archive::number(uint64_t value, uint64_t limit) {
  constexpr unsigned more = 0x80;
  if (!reading_) {
    uint64_t rest = value;
    for (; rest >= more; rest >>= 7) output_ += static_cast<char>(rest | more);
    output_ += static_cast<char>(rest);
    return value;
  }
  value = 0;
  for (unsigned shift = 0; shift < 64 && !input_.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(input_.front());
    input_.remove_prefix(1);
    value |= uint64_t{byte & (more - 1)} << shift;
    if (byte & more) continue;
    if (value > limit) throw FormatError("a field is out of range");
    return value;
  }
  throw FormatError("a number has no end");
}

void Archive::transfer(std::string& text) {
  const uint64_t size = number(text.size(), UINT64_MAX);
  if (!reading_) {
    output_ += text;
    return;
  }
  if (size > input_.size()) throw FormatError("a string runs past the end");
  text = input_.substr(0, size);
  input_.remove_prefix(size);
}

void Archive::expect_end() const {
  if (!input_.empty()) throw FormatError("there are bytes after the last field");
}

}  // namespace tandem
