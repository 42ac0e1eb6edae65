#include "core/platform.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "core/fork.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

// PoCL renamed its CPU drivers in version 4. Both generations of names work, in parameters too.
struct Alias {
  std::string_view name;
  std::string_view driver;
};
constexpr Alias aliases[] = {{"cpu", "pthread"}, {"cpu-minimal", "basic"}};

std::string driver_name(const std::string& requested) {
  const auto* alias = std::ranges::find(aliases, requested, &Alias::name);
  return alias == std::end(aliases) ? requested : std::string(alias->driver);
}

std::string parameters_of(const std::string& driver, unsigned instance) {
  auto parameters = driver_parameters(driver, instance);
  const auto* alias = std::ranges::find(aliases, driver, &Alias::driver);
  if (!parameters && alias != std::end(aliases)) parameters = driver_parameters(alias->name, instance);
  return parameters.value_or("");
}

std::string library_path() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&library_path), &library);
  return library.dli_fname;
}

const DriverModule* driver_in(void* library, const std::string& driver) {
  return static_cast<const DriverModule*>(dlsym(library, ("tandem_driver_" + driver).c_str()));
}

// Where a build without the compiler has its drivers.
bool is_linked_in(const std::string& driver) {
  void* self = dlopen(library_path().c_str(), RTLD_NOW | RTLD_NOLOAD);
  return self && driver_in(self, driver);
}

// Empty if there is no such driver.
std::string find_module(const std::string& driver) {
  const auto is_word = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  if (!std::ranges::all_of(driver, is_word) || driver == "compiler") return {};
  for (const std::string& folder : split(settings().driver_path, ':')) {
    std::string path = folder + "/libtandem-" + driver + ".so";
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  std::string path = module_directory() + "/libtandem-" + driver + ".so";
  if (access(path.c_str(), F_OK) == 0) return path;
  return is_linked_in(driver) ? library_path() : "";
}

const DriverModule& load_module(const std::string& driver, const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) fail(CL_DEVICE_NOT_FOUND, dlerror());
  const DriverModule* module = driver_in(library, driver);
  if (!module) fail(CL_DEVICE_NOT_FOUND, path + " lacks TANDEM_DRIVER(" + driver + ", ...)");
  if (module->interface_version != driver_interface_version) {
    fail(CL_DEVICE_NOT_FOUND, path + " was built for another release of Tandem: build it again");
  }
  return *module;
}

std::vector<Ref<Device>> open_devices() {
  // Now, so that no fork can meet their first use.
  watch_forks();
  logging(Topic::error);

  std::vector<Ref<Device>> devices;
  std::vector<std::string> named;
  for (const std::string& requested : split(settings().devices, ' ')) {
    const std::string driver = driver_name(requested);
    const auto instance = static_cast<unsigned>(std::ranges::count(named, driver));
    named.push_back(driver);
    const std::string path = find_module(driver);
    if (path.empty()) {
      std::fprintf(
          stderr,
          "tandem: no %s device: POCL_DEVICES takes pthread, basic, xillybus, cuda and the drivers in "
          "TANDEM_DRIVER_PATH, separated by spaces\n",
          requested.c_str());
      continue;
    }
    try {
      devices.push_back(
          make<Device>(load_module(driver, path).open({instance, parameters_of(driver, instance)})));
    } catch (const std::exception& error) {
      std::fprintf(stderr, "tandem: no %s device: %s\n", driver.c_str(), error.what());
    }
  }
  return devices;
}

std::string locate_modules() {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(library_path().c_str(), nullptr),
                                                         std::free);
  const std::string path = real ? real.get() : library_path();
  return path.substr(0, path.rfind('/') + 1) + "tandem";
}

}  // namespace

Platform& Platform::instance() {
  // Never destroyed: the user's static destructors may still call us.
  static Platform& platform = *new Platform;
  return platform;
}

const std::vector<Ref<Device>>& Platform::devices() {
  std::call_once(loaded_, [this] { devices_ = open_devices(); });
  return devices_;
}

const std::string& module_directory() {
  static const std::string& directory = *new std::string(locate_modules());
  return directory;
}

std::string share_directory() {
  // Not by "..", since a build without the compiler has no folder of modules.
  std::string prefix = module_directory();
  for (int level = 0; level < 2; ++level) prefix = prefix.substr(0, prefix.rfind('/'));
  return prefix + "/share/tandem";
}

cl_ulong now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<cl_ulong>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

}  // namespace tandem
