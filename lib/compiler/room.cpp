#include "compiler/room.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace tandem::compiler {

uint64_t room_left() {
  rlimit all{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  if (all.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY) return UINT64_MAX;

  uint64_t all_pages = 0;
  uint64_t data_pages = 0;
  if (std::FILE* file = std::fopen("/proc/self/statm", "re")) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel writes these numbers
    if (std::fscanf(file, "%" SCNu64 " %*s %*s %*s %*s %" SCNu64, &all_pages, &data_pages) != 2)
      all_pages = 0;
    std::fclose(file);
  }
  const auto left = [](uint64_t limit, uint64_t pages) {
    return limit - std::min(limit, pages * getpagesize());
  };
  return std::min(left(all.rlim_cur, all_pages), left(data.rlim_cur, data_pages));
}

}  // namespace tandem::compiler
