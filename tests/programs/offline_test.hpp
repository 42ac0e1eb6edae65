// For tests of tandem-cc, and of the runtime that runs its output.
#pragma once

#include "programs/process_test.hpp"

namespace tandem::test {

class OfflineTest : public ProcessTest {
 protected:
  std::string cc(const std::string& arguments) const { return shell("'" TANDEM_CC "' " + arguments); }

  // The settings that select a copy of the runtime alone, installed under bare/.
  std::string without_compiler() const {
    namespace fs = std::filesystem;
    if (fs::create_directories(scratch / "bare/lib/tandem")) {
      fs::copy(TANDEM_LIBRARY, scratch / "bare/lib");
      fs::copy(BASIC_DRIVER, scratch / "bare/lib/tandem");
      scratch.write("bare/icd/tandem.icd", scratch / "bare/lib/libtandem.so\n");
    }
    return "OCL_ICD_VENDORS=bare/icd TMPDIR=\"$PWD\"";
  }
};

}  // namespace tandem::test
