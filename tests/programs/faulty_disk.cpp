// Takes the place of the C library's calls that change files, for run-program. DISK_FAULT chooses:
//   read-only  nothing can be created
//   full=N     there is room for N more bytes
//   kill=N     the process dies halfway through its Nth write to a file
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

namespace {

// The number after the name. Negative for another fault.
long fault(std::string_view name) {
  const char* given = std::getenv("DISK_FAULT");
  return given && std::string_view(given).starts_with(name) ? std::strtol(given + name.size(), nullptr, 10)
                                                            : -1;
}

int failure(int code) {
  errno = code;
  return -1;
}

int open_file(int folder, const char* path, int flags, va_list rest) {
  if (flags & O_CREAT && fault("read-only") == 0) return failure(EROFS);
  return syscall(SYS_openat, folder, path, flags, flags & O_CREAT ? va_arg(rest, mode_t) : 0);
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" int openat(int folder, const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_file(folder, path, flags, rest);
  va_end(rest);
  return file;
}

extern "C" int mkdir(const char* path, mode_t mode) noexcept {
  return fault("read-only") == 0 ? failure(EROFS) : syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

extern "C" ssize_t write(int file, const void* bytes, size_t size) {
  static long room = fault("full=");
  static long writes_to_live = fault("kill=");
  struct stat status{};
  if (file <= STDERR_FILENO || fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
    return syscall(SYS_write, file, bytes, size);
  if (--writes_to_live == 0) {
    syscall(SYS_write, file, bytes, size / 2);
    raise(SIGKILL);
  }
  if (room == 0) return failure(ENOSPC);
  if (room > 0) room -= size = std::min<size_t>(size, room);
  return syscall(SYS_write, file, bytes, size);
}

#pragma GCC visibility pop
