// What makes a board's streams appear as files in a folder.
#pragma once

#include <poll.h>

#include <filesystem>
#include <memory>
#include <vector>

#include "board.hpp"

namespace tandem::sim {

// The folder also holds a link of this name to the bitstream's manifest, if there is one.
inline constexpr const char* manifest_name = "xillybus_manifest.xml";

class DeviceFiles {
 public:
  virtual ~DeviceFiles() = default;

  // Moves whatever can move between the files and the board, without blocking.
  virtual void serve() = 0;
  // What to sleep on until there is more to serve.
  virtual std::vector<pollfd> wake_sources() const = 0;
  // A call is waiting that time alone may complete.
  virtual bool has_timer() const { return false; }
};

// Behave as the Linux driver's files do. Null if this user may not mount.
std::unique_ptr<DeviceFiles> mount_fuse_files(Board& board, const std::filesystem::path& folder,
                                              const std::filesystem::path& manifest);

// Need no privilege, and cannot report errors.
std::unique_ptr<DeviceFiles> make_pipe_files(Board& board, const std::filesystem::path& folder,
                                             const std::filesystem::path& manifest);

}  // namespace tandem::sim
