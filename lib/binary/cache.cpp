#include "binary/cache.hpp"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <map>
#include <memory>

#include "binary/digest.hpp"

namespace tandem {
namespace {

constexpr uint64_t block_bytes = 4096;
constexpr time_t refresh_seconds = 3600;

// Grows by a byte for each block stored since the last trim, so that most stores need not list the folder.
constexpr const char* tally_name = "tally";

uint64_t blocks(uint64_t bytes) { return (bytes + block_bytes - 1) / block_bytes; }

bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// An entry under another's name is as bad as a damaged one, so the checksum covers the key.
std::string checksum(const std::string& key, std::string_view value) { return digest(key + digest(value)); }

// A write past `ulimit -f` would kill the application with SIGXFSZ.
bool may_write(uint64_t file_bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || file_bytes <= limit.rlim_cur;
}

void make_folders(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

// Distinct among the threads and processes of all machines that share the folder.
std::string temporary_name(const std::string& key) {
  static std::atomic<unsigned> count;
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  char suffix[64];
  std::snprintf(suffix, sizeof suffix, ".%d.%u.%ld", getpid(), count++, time.tv_nsec);
  return key + suffix;
}

// Entries, and the temporary files of processes that were killed.
bool is_ours(std::string_view name) {
  const std::string_view key = name.substr(0, name.find('.'));
  return key.size() == digest_length && key.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void remove_least_recent(const OpenFile& folder, uint64_t blocks_to_keep) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(openat(folder.descriptor(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)), closedir);
  if (!listing) return;
  struct Entry {
    std::string name;
    uint64_t blocks;
  };
  std::multimap<std::pair<time_t, long>, Entry> by_age;
  uint64_t total = 0;
  while (const dirent* file = readdir(listing.get())) {
    struct stat status{};
    if (!is_ours(file->d_name) || fstatat(folder.descriptor(), file->d_name, &status, 0) != 0) continue;
    by_age.insert({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, {file->d_name, blocks(status.st_size)}});
    total += blocks(status.st_size);
  }
  for (const auto& [age, entry] : by_age) {
    if (total <= blocks_to_keep) break;
    unlinkat(folder.descriptor(), entry.name.c_str(), 0);
    total -= entry.blocks;
  }
}

}  // namespace

// Opened afresh each time, since anyone may clear the cache while we run.
OpenFile Cache::open_folder() const {
  OpenFile folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat status{};
  if (!folder || fstat(folder.descriptor(), &status) != 0 || !is_private(status)) return OpenFile();
  return folder;
}

std::optional<std::string> Cache::find(const std::string& key) const {
  const OpenFile folder = open_folder();
  if (!folder) return {};
  const OpenFile file = open_for_reading(key, folder.descriptor());
  struct stat status{};
  if (!file || fstat(file.descriptor(), &status) != 0 || !is_private(status)) return {};

  std::optional<std::string> bytes = read_all(file);
  if (!bytes || bytes->size() < digest_length) return {};
  const std::string stored_checksum = bytes->substr(bytes->size() - digest_length);
  bytes->resize(bytes->size() - digest_length);
  if (stored_checksum != checksum(key, *bytes)) return {};

  if (time(nullptr) - status.st_mtime > refresh_seconds) futimens(file.descriptor(), nullptr);
  return bytes;
}

bool Cache::store(const std::string& key, std::string_view value) const {
  return write(key, value, checksum(key, value));
}

std::optional<std::string> Cache::publish(std::string_view text, const char* suffix) const {
  const std::string name = digest(text) + suffix;
  if (!write(name, text, "")) return {};
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(folder_, error);
  return error ? std::nullopt : std::optional((folder / name).string());
}

bool Cache::write(const std::string& name, std::string_view value, std::string_view trailer) const {
  if (folder_.empty() || value.size() > max_bytes_ / 2) return false;
  if (access(folder_.c_str(), F_OK) != 0) make_folders(folder_);
  const OpenFile folder = open_folder();
  if (!folder || !may_write(value.size() + trailer.size())) return false;

  const int at = folder.descriptor();
  const std::string temporary = temporary_name(name);
  const OpenFile file(
      openat(at, temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) return false;
  if (!write_all(file, value) || !write_all(file, trailer) ||
      renameat(at, temporary.c_str(), at, name.c_str()) != 0) {
    unlinkat(at, temporary.c_str(), 0);
    return false;
  }
  account(folder, value.size() + trailer.size());
  return true;
}

// Trims to three quarters of the limit whenever a quarter of it has been added.
void Cache::account(const OpenFile& folder, uint64_t bytes) const {
  const OpenFile tally(openat(folder.descriptor(), tally_name,
                              O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR));
  const uint64_t quarter = max_bytes_ / block_bytes / 4;
  const bool counted =
      tally && may_write(quarter + blocks(bytes)) && write_all(tally, std::string(blocks(bytes), '.'));
  if (counted && static_cast<uint64_t>(lseek(tally.descriptor(), 0, SEEK_END)) < quarter) return;
  remove_least_recent(folder, 3 * quarter);
  unlinkat(folder.descriptor(), tally_name, 0);
}

}  // namespace tandem
