// Preloaded, it makes the simulator's files flush as the Linux driver's do: by a write of no bytes alone.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

extern "C" __attribute__((visibility("default"))) ssize_t write(int fd, const void* data, size_t size) {
  if (size == 0) syscall(SYS_fsync, fd);
  return syscall(SYS_write, fd, data, size);
}

extern "C" __attribute__((visibility("default"))) int fsync(int) {
  errno = EINVAL;
  return -1;
}
