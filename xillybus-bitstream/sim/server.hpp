// One simulated board, served by a process of its own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "board.hpp"

namespace tandem::sim {

struct ServerOptions {
  std::filesystem::path model;     // a shared object
  std::filesystem::path manifest;  // may be empty
  std::filesystem::path folder;
  std::string files = "auto";  // or "fuse" or "pipes"
  bool statistics = false;
  BoardOptions board;
};

class Server {
 public:
  // Returns once the device files are there.
  explicit Server(const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

 private:
  pid_t process_;
};

}  // namespace tandem::sim
