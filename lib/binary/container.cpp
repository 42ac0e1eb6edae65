#include "binary/container.hpp"

#include "binary/digest.hpp"
#include "binary/fields.hpp"
#include "binary/files.hpp"

namespace tandem {
namespace {

constexpr size_t word_bytes = 4;
constexpr size_t version_offset = container_magic.size();
constexpr size_t size_offset = version_offset + word_bytes;
constexpr size_t digest_offset = size_offset + word_bytes;
constexpr size_t header_bytes = digest_offset + digest_length;

void append_word(std::string& bytes, uint32_t word) {
  for (size_t index = 0; index < word_bytes; ++index) bytes += static_cast<char>(word >> (8 * index));
}

uint32_t word_at(std::string_view bytes, size_t offset) {
  uint32_t word = 0;
  for (size_t index = 0; index < word_bytes; ++index) {
    word |= uint32_t{static_cast<uint8_t>(bytes[offset + index])} << (8 * index);
  }
  return word;
}

}  // namespace

std::string write_container(std::span<const Module> modules) {
  std::string body = encode(modules.size());
  for (const Module& module : modules) body += encode(module);
  if (body.size() > max_file_bytes) throw FormatError("the program binary would be larger than 1 GiB");

  std::string bytes(container_magic);
  append_word(bytes, container_version);
  append_word(bytes, body.size());
  return bytes + digest(body) + body;
}

std::vector<Module> read_container(std::string_view bytes) {
  if (!bytes.starts_with(container_magic)) throw FormatError("this is not a Tandem program binary");
  if (bytes.size() < header_bytes) throw FormatError("the program binary is cut short");
  const uint32_t version = word_at(bytes, version_offset);
  if (version == 0 || version > container_version) {
    throw FormatError("the program binary has format version " + std::to_string(version) +
                      ", which this release of Tandem does not know");
  }
  if (word_at(bytes, size_offset) > max_file_bytes)
    throw FormatError("the program binary is larger than 1 GiB");
  // Some programs store a binary with a terminator or padding after it.
  const std::string_view body = bytes.substr(header_bytes, word_at(bytes, size_offset));
  if (body.size() != word_at(bytes, size_offset)) throw FormatError("the program binary is cut short");
  if (digest(body) != bytes.substr(digest_offset, digest_length)) {
    throw FormatError("the program binary is damaged: its checksum does not match");
  }
  return decode<std::vector<Module>>(body, version);
}

}  // namespace tandem
