// The little file handling that the runtime and the compiler share.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tandem {

class OpenFile {
 public:
  explicit OpenFile(int descriptor = -1) : descriptor_(descriptor) {}
  OpenFile(OpenFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  int descriptor() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

// Of a source file, a program binary or a cache entry.
inline constexpr size_t max_file_bytes = size_t{1} << 30;

// Never waits, as opening a pipe would.
OpenFile open_for_reading(const std::string& path, int folder = AT_FDCWD);

// Nothing unless it is a readable regular file within max_file_bytes.
std::optional<std::string> read_all(const OpenFile& file);
// Reads only that much of a file.
bool starts_with(const OpenFile& file, std::string_view bytes);
bool write_all(const OpenFile& file, std::string_view bytes);

// The paths of what is in it, sorted, without hidden files. None if it is no readable folder.
std::vector<std::string> list_folder(const std::string& path);

// All that the preprocessor can learn from a path: folder_state, the digest of a readable file, or nothing.
std::string path_state(const std::string& path);
inline constexpr const char* folder_state = "folder";

}  // namespace tandem
