// What the platform and its devices say of themselves under various settings, as clinfo shows it.
#include <set>
#include <sstream>

#include "programs/process_test.hpp"

namespace tandem::test {
namespace {

class Identity : public ProcessTest {
 protected:
  using Words = std::set<std::string>;

  // The first value of that name.
  std::string fact(const std::string& name, const std::string& settings = "") const {
    const std::string line = shell(settings + " clinfo --raw | sed -n 's/.* " + name + "  *//p' | head -1");
    return line.substr(0, line.find('\n'));
  }

  Words words(const std::string& name, const std::string& settings) const {
    std::istringstream text(fact(name, settings));
    return {std::istream_iterator<std::string>(text), {}};
  }
};

TEST_F(Identity, TheVendorIsTheProcessors) {
  const std::string processor = read_file("/proc/cpuinfo");
  const char* vendor = count(processor, "AuthenticAMD")   ? "0x1022"
                       : count(processor, "GenuineIntel") ? "0x8086"
                                                          : "0x13b5";
  EXPECT_EQ(fact("CL_DEVICE_VENDOR_ID"), vendor);
}

TEST_F(Identity, CanBeOverridden) {
  EXPECT_EQ(fact("CL_DEVICE_VENDOR_ID", "POCL_CPU_VENDOR_ID_OVERRIDE=4318"), "0x10de");
  EXPECT_EQ(fact("CL_DRIVER_VERSION", "POCL_DRIVER_VERSION_OVERRIDE=2023.16"), "2023.16");
  EXPECT_EQ(fact("CL_PLATFORM_NAME", "POCL_PLATFORM_NAME_OVERRIDE='Some Name'"), "Some Name");
}

TEST_F(Identity, ThePlatformHasTheExtensionsOfItsOnlyDevice) {
  EXPECT_EQ(words("CL_PLATFORM_EXTENSIONS", ""), words("CL_DEVICE_EXTENSIONS", ""));
  EXPECT_EQ(words("CL_PLATFORM_EXTENSIONS", "").count("cl_khr_fp64"), 1);
  EXPECT_EQ(words("CL_PLATFORM_EXTENSIONS", "POCL_DEVICES=").count("cl_khr_icd"), 1);
}

TEST_F(Identity, OneBufferMayTakeAllMemory) {
  EXPECT_EQ(fact("CL_DEVICE_MAX_MEM_ALLOC_SIZE", "POCL_MEMORY_LIMIT=1"), "1073741824");
}

TEST_F(Identity, AnUnknownDeviceIsNamed) {
  const std::string output = shell("POCL_DEVICES='pthread,basic basic' clinfo -l");
  EXPECT_EQ(count(output, "tandem: no pthread,basic device: "), 1) << output;
  EXPECT_EQ(count(output, "Device #"), 1) << output;
}

TEST_F(Identity, DebugTopicsHaveAnyLetterCase) {
  write_kernel("k.cl", "", "1");
  EXPECT_EQ(count(run_program("k.cl ''", "POCL_DEBUG='Err, LLVM'"), "tandem: loaded kernel"), 1);
}

#ifdef TANDEM_SIM
TEST_F(Identity, TheFpgaIsOfTheEmbeddedProfile) {
  const std::string board = "POCL_DEVICES='xillybus basic' '" TANDEM_SIM "' --files pipes --";
  EXPECT_EQ(fact("CL_DEVICE_PROFILE", board), "EMBEDDED_PROFILE");
  EXPECT_EQ(fact("CL_DEVICE_VENDOR_ID", board), "0x10ee");
  EXPECT_EQ(words("CL_DEVICE_EXTENSIONS", board).count("cles_khr_int64"), 1);
  const Words common = words("CL_PLATFORM_EXTENSIONS", board);
  EXPECT_EQ(common.count("cl_khr_int64_base_atomics"), 1);
  EXPECT_EQ(common.count("cl_khr_fp64") + common.count("cles_khr_int64"), 0);
}

TEST_F(Identity, TheLanguageLimitCanBeLifted) {
  const std::string board = "POCL_DEVICES=xillybus '" TANDEM_SIM "' --files pipes --";
  scratch.write("k.cl", "#error version");
  EXPECT_EQ(count(run_program("k.cl -cl-std=CL3.1", board), "does not take -cl-std"), 1);
  EXPECT_NE(count(run_program("k.cl -cl-std=CL3.1", "POCL_IGNORE_CL_STD=1 " + board), "error: version"), 0);
}
#endif

}  // namespace
}  // namespace tandem::test
