#include "binary/files.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>

#include "binary/digest.hpp"

namespace tandem {

OpenFile open_for_reading(const std::string& path, int folder) {
  return OpenFile(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

std::optional<std::string> read_all(const OpenFile& file) {
  struct stat status{};
  if (!file || fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  if (static_cast<uint64_t>(status.st_size) > max_file_bytes) return {};
  std::string bytes(status.st_size, '\0');
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = read(file.descriptor(), bytes.data() + done, bytes.size() - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return {};
    if (count > 0) done += count;
  }
  bytes.resize(done);
  return bytes;
}

bool starts_with(const OpenFile& file, std::string_view bytes) {
  std::string start(bytes.size(), '\0');
  return pread(file.descriptor(), start.data(), start.size(), 0) > 0 && start == bytes;
}

bool write_all(const OpenFile& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.descriptor(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> paths;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (entry->d_name[0] == '.') continue;
    std::string item = path + "/" + entry->d_name;
    const auto place = std::ranges::lower_bound(paths, item);
    paths.insert(place, std::move(item));
  }
  return paths;
}

std::string path_state(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  if (S_ISDIR(status.st_mode)) return folder_state;
  if (!S_ISREG(status.st_mode)) return {};
  const std::optional<std::string> bytes = read_all(open_for_reading(path));
  return bytes ? digest(*bytes) : std::string();
}

}  // namespace tandem
