// What this process may use of the machine, found with a few system calls and no library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tandem::cpu {

// The process's affinity mask, and the processors that OpenMP took out of it when it bound the main thread.
std::vector<unsigned> allowed_cpus();
// Best effort: an unbound thread is only slower.
void bind_this_thread(const std::vector<unsigned>& cpus);

// The processors of the thread that makes it, less one. Only one thread at a time may use it.
class Affinity {
 public:
  Affinity();

  // In place of the one before. The thread keeps its last processor, and a mask that others have given it.
  void avoid(int cpu);

 private:
  int thread_;
  std::vector<unsigned> allowed_;
  int avoided_ = -1;
};

// The tightest limits among a process's control groups and their ancestors, of version 1 or 2.
class ControlGroups {
 public:
  explicit ControlGroups(const char* membership_file = "/proc/self/cgroup",
                         std::string mount = "/sys/fs/cgroup");

  // Rounded up.
  std::optional<uint64_t> cpus() const;
  std::optional<uint64_t> memory_bytes() const;

 private:
  std::vector<std::string> folders(const std::string& controller, bool& is_version_2) const;

  std::vector<std::string> memberships_;
  std::string mount_;
};

// The last cache of one processor, not that of all its package. Zero if the system does not tell.
uint64_t shared_cache_bytes();

std::string processor_name();
unsigned processor_mhz();

}  // namespace tandem::cpu
