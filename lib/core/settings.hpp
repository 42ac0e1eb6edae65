// Every environment variable that Tandem reads. docs/settings.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/opencl.hpp"

namespace tandem {

// The value of the variable, if it is set.
std::optional<std::string> text_setting(const char* name);
// As in PoCL, a switch is on only if its value starts with 1.
bool switch_setting(const char* name, bool otherwise);
// The first of the variables that holds a positive number, or zero.
uint64_t number_setting(std::initializer_list<const char*> names);

struct Settings {
  std::string devices = text_setting("POCL_DEVICES").value_or("pthread");
  std::string driver_path = text_setting("TANDEM_DRIVER_PATH").value_or("");
  std::string xillybus_folders = text_setting("TANDEM_XILLYBUS_DIRS").value_or("");
  std::string platform_name = text_setting("POCL_PLATFORM_NAME_OVERRIDE").value_or("");
  std::string driver_version = text_setting("POCL_DRIVER_VERSION_OVERRIDE").value_or("");
  uint64_t cpu_vendor_id = number_setting({"POCL_CPU_VENDOR_ID_OVERRIDE"});
  std::string debug = text_setting("POCL_DEBUG").value_or("");

  uint64_t compute_units =
      number_setting({"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "POCL_MAX_COMPUTE_UNITS"});
  bool pin_workers = switch_setting("POCL_AFFINITY", false);
  bool has_synthetic_topology = text_setting("HWLOC_SYNTHETIC").has_value();
  uint64_t memory_limit_gib = number_setting({"POCL_MEMORY_LIMIT"});
  uint64_t max_group_size = number_setting({"POCL_MAX_WORK_GROUP_SIZE"});
  uint64_t local_memory_bytes = number_setting({"POCL_CPU_LOCAL_MEM_SIZE"});
  bool specialize_launches = switch_setting("POCL_WORK_GROUP_SPECIALIZATION", true);

  std::string extra_build_flags = text_setting("POCL_EXTRA_BUILD_FLAGS").value_or("");
  bool ignore_language_limit = switch_setting("POCL_IGNORE_CL_STD", false);
  std::string program_path = text_setting("TANDEM_PROGRAM_PATH").value_or("");
  std::string temporary_folder = text_setting("TMPDIR").value_or("");
  bool use_cache = switch_setting("POCL_KERNEL_CACHE", true);
  std::string cache_root = text_setting("POCL_CACHE_DIR").value_or("");
  std::string user_cache_root = text_setting("XDG_CACHE_HOME").value_or("");
  std::string home = text_setting("HOME").value_or("");
  uint64_t cache_limit_mib = number_setting({"TANDEM_CACHE_LIMIT"});
  std::string cpu_level = text_setting("TANDEM_CPU_LEVEL").value_or("");
  bool vectorize = switch_setting("TANDEM_VECTORIZE", text_setting("POCL_WORK_GROUP_METHOD") != "loops");
  bool tune = switch_setting("TANDEM_TUNE", true);
  std::string tactics = text_setting("TANDEM_TACTICS").value_or("");
  bool vectorizer_report = switch_setting("TANDEM_VECTORIZER_REPORT", false);
  std::string dump_folder = text_setting("TANDEM_DUMP_IR").value_or("");

  std::string tracing = text_setting("POCL_TRACING").value_or("");
  std::string trace_path = text_setting("POCL_TRACING_OPT").value_or("");
  std::string trace_filter = text_setting("POCL_TRACING_FILTER").value_or("");
  bool check_kernels = switch_setting("TANDEM_CHECK", false);
  bool perf_map = switch_setting("TANDEM_PERF_MAP", false);

  bool tunes() const { return tune && tactics.empty(); }
};

// Read once, on first use.
TANDEM_EXPORT const Settings& settings();

// POCL_<DRIVER><instance>_PARAMETERS.
std::optional<std::string> driver_parameters(std::string_view driver, unsigned instance);

// The items of a list, without the empty ones.
TANDEM_EXPORT std::vector<std::string> split(std::string_view list, char separator);

}  // namespace tandem
