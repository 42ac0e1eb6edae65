// A folder of disposable entries that processes share without locks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "binary/files.hpp"

namespace tandem {

// Entries hold code that will run, so the folder is used only while it belongs to this user and nobody else
// can write to it. Trouble of any kind reads as a miss.
class Cache {
 public:
  // An empty folder name gives a cache that holds nothing.
  Cache(std::string folder, uint64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  // A key is a digest.
  std::optional<std::string> find(const std::string& key) const;
  bool store(const std::string& key, std::string_view value) const;
  // Stores the text as it is, for another program to read. Returns its absolute path, or nothing.
  std::optional<std::string> publish(std::string_view text, const char* suffix) const;

 private:
  bool write(const std::string& name, std::string_view value, std::string_view trailer) const;
  OpenFile open_folder() const;
  void account(const OpenFile& folder, uint64_t bytes) const;

  std::string folder_;
  uint64_t max_bytes_;
};

}  // namespace tandem
