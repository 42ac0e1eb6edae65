#include "devices/cpu/machine.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "core/settings.hpp"
#include "devices/cpu/work.hpp"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

namespace tandem::cpu {
namespace {

using CpuMask = std::array<cpu_set_t, 8>;  // the most that Linux supports
constexpr unsigned max_cpus = sizeof(CpuMask) * 8;

// Empty if it cannot be read.
std::string start_of_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  char text[4096];
  const ssize_t size = read(file, text, sizeof text);
  close(file);
  return {text, static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

// Zero for "max", "-1" and nothing at all.
uint64_t positive_number(const std::string& text) {
  return std::max(std::strtoll(text.c_str(), nullptr, 10), 0LL);
}

void tighten(std::optional<uint64_t>& limit, uint64_t value) {
  if (value > 0) limit = std::min(limit.value_or(value), value);
}

// OpenMP's places are cut from the mask that the process started with, of which nothing else keeps a record.
void add_places(void* library, CpuMask& mask) {
  const auto place_count = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(library, "omp_get_place_proc_ids"));
  for (int place = 0; place_count && size_of && list && place < place_count(); ++place) {
    std::vector<int> cpus(size_of(place));
    list(place, cpus.data());
    for (const int cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  }
}

// Python's packages each bring a copy of the library, under a name of their own.
void add_openmp_places(CpuMask& mask) {
  constexpr const char* binders[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  if (std::ranges::none_of(binders, std::getenv)) return;
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* object, size_t, void* found) {
    const char* name = std::strrchr(object->dlpi_name, '/');
    if (name && std::strstr(name, "omp"))
      static_cast<decltype(paths)*>(found)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  for (const std::string& path : paths) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    add_places(library, mask);
    dlclose(library);
  }
}

std::vector<unsigned> cpus_in(const CpuMask& mask) {
  std::vector<unsigned> cpus;
  const size_t count = CPU_COUNT_S(sizeof mask, mask.data());
  for (unsigned cpu = 0; cpu < max_cpus && cpus.size() < count; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<unsigned> cpus_of_thread(int thread) {
  CpuMask mask{};
  sched_getaffinity(thread, sizeof mask, mask.data());
  return cpus_in(mask);
}

void bind_thread(int thread, const std::vector<unsigned>& cpus) {
  CpuMask mask{};
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  sched_setaffinity(thread, sizeof mask, mask.data());
}

}  // namespace

std::vector<unsigned> allowed_cpus() {
  CpuMask mask{};
  if (sched_getaffinity(getpid(), sizeof mask, mask.data()) != 0) return {0};
  add_openmp_places(mask);
  return cpus_in(mask);
}

void bind_this_thread(const std::vector<unsigned>& cpus) { bind_thread(0, cpus); }

Affinity::Affinity() : thread_(static_cast<int>(syscall(SYS_gettid))), allowed_(cpus_of_thread(thread_)) {}

void Affinity::avoid(int cpu) {
  if (cpu == avoided_) return;
  const auto without = [&](int left_out) {
    std::vector<unsigned> cpus = allowed_;
    if (cpus.size() > 1) std::erase(cpus, static_cast<unsigned>(left_out));
    return cpus;
  };
  if (std::vector<unsigned> current = cpus_of_thread(thread_); current != without(avoided_))
    allowed_ = std::move(current);
  avoided_ = cpu;
  bind_thread(thread_, without(cpu));
}

uint64_t shared_cache_bytes() {
  static constinit std::once_flag read;
  static constinit uint64_t bytes = 0;
  std::call_once(read, [] {
    bytes = positive_number(start_of_file("/sys/devices/system/cpu/cpu0/cache/index3/size")) << 10;
  });
  return bytes;
}

ControlGroups::ControlGroups(const char* membership_file, std::string mount)
    : memberships_(split(start_of_file(membership_file), '\n')), mount_(std::move(mount)) {}

// A line reads "id:controllers:path". Version 2 has one line, with no controllers, and serves those that
// version 1 does not. Inside a container the path may not exist, and the limit is then at the mount's root.
std::vector<std::string> ControlGroups::folders(const std::string& controller, bool& is_version_2) const {
  std::optional<std::string> path;
  is_version_2 = true;
  for (const std::string& line : memberships_) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::vector<std::string> controllers = split(line.substr(first + 1, second - first - 1), ',');
    if (std::ranges::count(controllers, controller) > 0) {
      path = line.substr(second + 1);
      is_version_2 = false;
      break;
    }
    if (controllers.empty()) path = line.substr(second + 1);
  }
  if (!path) return {};
  std::vector<std::string> chain{is_version_2 ? mount_ : mount_ + "/" + controller};
  for (const std::string& name : split(*path, '/')) chain.push_back(chain.back() + "/" + name);
  return chain;
}

std::optional<uint64_t> ControlGroups::cpus() const {
  std::optional<uint64_t> limit;
  bool is_version_2 = false;
  for (const std::string& folder : folders("cpu", is_version_2)) {
    const std::string text = start_of_file(folder + (is_version_2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
    const uint64_t quota = positive_number(text);
    if (quota == 0) continue;
    const uint64_t period = positive_number(is_version_2 ? text.substr(text.find(' ') + 1)
                                                         : start_of_file(folder + "/cpu.cfs_period_us"));
    if (period > 0) tighten(limit, divide_up(quota, period));
  }
  return limit;
}

std::optional<uint64_t> ControlGroups::memory_bytes() const {
  std::optional<uint64_t> limit;
  bool is_version_2 = false;
  for (const std::string& folder : folders("memory", is_version_2)) {
    tighten(limit, positive_number(
                       start_of_file(folder + (is_version_2 ? "/memory.max" : "/memory.limit_in_bytes"))));
  }
  return limit;
}

std::string processor_name() {
#if defined(__x86_64__) || defined(__i386__)
  std::array<unsigned, 13> brand{};
  for (unsigned i = 0; i < 3; ++i) {
    __cpuid(0x80000002 + i, brand[4 * i], brand[4 * i + 1], brand[4 * i + 2], brand[4 * i + 3]);
  }
  std::string name;
  for (const std::string& word : split(reinterpret_cast<const char*>(brand.data()), ' ')) {
    name += (name.empty() ? "" : " ") + word;
  }
  return name;
#else
  utsname system{};
  uname(&system);
  return system.machine;
#endif
}

unsigned processor_mhz() {
  const uint64_t khz =
      positive_number(start_of_file("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"));
  if (khz > 0) return khz / 1000;
  for (const std::string& line : split(start_of_file("/proc/cpuinfo"), '\n')) {
    if (line.starts_with("cpu MHz")) return positive_number(line.substr(line.find(':') + 1));
  }
  return 0;
}

}  // namespace tandem::cpu
