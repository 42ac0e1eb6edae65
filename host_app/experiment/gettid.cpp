// PAPI's archive calls gettid, which glibc has only since 2.30.
#include <sys/syscall.h>
#include <unistd.h>

extern "C" pid_t gettid() noexcept { return syscall(SYS_gettid); }
