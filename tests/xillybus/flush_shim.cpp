// Preloaded, it makes a write of no bytes reach the simulator, as FUSE alone does not.
#include <sys/syscall.h>
#include <unistd.h>

extern "C" __attribute__((visibility("default"))) ssize_t write(int fd, const void* data, size_t size) {
  if (size == 0) fsync(fd);
  return syscall(SYS_write, fd, data, size);
}
