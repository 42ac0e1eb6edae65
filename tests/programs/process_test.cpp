#include "programs/process_test.hpp"

namespace tandem::test {

std::string ProcessTest::shell(const std::string& command) const {
  const std::string script = "cd '" + scratch.path() + "' && export POCL_CACHE_DIR=\"$PWD/cache\" && (" +
                             command + " || echo failed) > output 2>&1";
  EXPECT_EQ(std::system(script.c_str()), 0);  // NOLINT(bugprone-command-processor)
  return read_file(scratch / "output");
}

std::string ProcessTest::run_program(const std::string& arguments, const std::string& settings) const {
  return shell(settings + " '" RUN_PROGRAM "' " + arguments);
}

void ProcessTest::write_kernel(const std::string& name, const std::string& preamble,
                               const std::string& expression) const {
  scratch.write(name, preamble + "\nkernel void answer(global int* out) { *out = " + expression + "; }\n");
}

std::string ProcessTest::make_spirv(const std::string& name, const std::string& target) const {
  return shell("'" CLANG "' -c -O2 --target=" + target + " " + name + ".cl -o " + name + ".spv");
}

size_t ProcessTest::count(const std::string& text, const std::string& part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

}  // namespace tandem::test
