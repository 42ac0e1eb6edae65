// A runtime without the compiler builds a source by finding what tandem-cc made of it.
#include "programs/offline_test.hpp"

namespace tandem::test {
namespace {

class BuiltAhead : public OfflineTest {
 protected:
  void make(const std::string& arguments, const std::string& name = "k.bin") const {
    ASSERT_EQ(cc("--general " + arguments + " -o bare/share/tandem/programs/" + name), "");
  }

  std::string output(const std::string& arguments, const std::string& settings = "") const {
    return run_program(arguments, without_compiler() + " " + settings);
  }

  // The kernel's answer, or "miss".
  std::string answer(const std::string& arguments, const std::string& settings = "") const {
    const std::string text = output(arguments, settings);
    if (text.ends_with("OpenCL error -3\nfailed\n")) return "miss";
    return text.starts_with("answer ") ? text.substr(7, text.find('\n') - 7) : text;
  }

  // Runs the command in a miss's log.
  void obey(const std::string& log) const {
    const std::string start = "\n  tandem-cc ";
    const size_t at = log.find(start);
    ASSERT_NE(at, std::string::npos) << log;
    const size_t end = log.find("\nOpenCL error");
    ASSERT_EQ(cc(log.substr(at + start.size(), end - at - start.size())), "") << log;
  }
};

TEST_F(BuiltAhead, TheWayATextIsSavedDoesNotCount) {
  const std::string kernel = "kernel void answer(global int* out) { *out = ONE + __LINE__; }";
  scratch.write("k.cl", "#define ONE \\\n 1\n" + kernel + "\n");
  make("k.cl");
  for (const std::string& text :
       {"#define ONE \\\r\n 1\r\n" + kernel + "\r\n", "#define ONE \\\r 1\r" + kernel,
        "\xEF\xBB\xBF#define ONE \\\n 1\n" + kernel + "\n\n" + '\0'}) {
    scratch.write("saved.cl", text);
    EXPECT_EQ(answer("saved.cl ''"), "4");
  }
  for (const std::string& text : {"\n#define ONE \\\n 1\n" + kernel, "#define ONE \\\n 2\n" + kernel}) {
    scratch.write("changed.cl", text);
    EXPECT_EQ(answer("changed.cl ''"), "miss");
  }
}

TEST_F(BuiltAhead, OptionsCountByWhatTheyMean) {
  write_kernel("k.cl", "", "1000 * A + 10000 * B + __OPENCL_C_VERSION__");
  make("-b '-DA -D B=2 -cl-mad-enable -I nowhere' k.cl");
  make("-b '-DA=3 -DB=2 -cl-std=CL3.0' k.cl", "other");
  for (const std::string options :
       {"-cl-mad-enable -DB=2 -DA=1 -x cl -s k.cl -triple spir -profiling",
        "  -D A\t-DB=\"2\" -w -cl-mad-enable -Werror -cl-kernel-arg-info -g",
        "-I/else -I . -DB=7 -UB -DB=2 -DA -cl-mad-enable -cl-mad-enable -cl-std=CL3.0 -cl-std=cl1.2"}) {
    EXPECT_EQ(answer("k.cl '" + options + "'"), "21120") << options;
  }
  for (const std::string options :
       {"-DB=2 -DA", "-DB=2 -DA=0 -cl-mad-enable", "-DB=2 -DB=7 -DA -cl-mad-enable",
        "-DB=2 -DA= -cl-mad-enable", "-DB=2 -DA -UA -cl-mad-enable", "-DB=2 -DA -cl-mad-enable -cl-std=CL1.1",
        "-DA=3 -DB=2", "-DB=2 -DA -cl-mad-enable -cl-fast-relaxed-math",
        "-DB=2 -DA -cl-mad-enable -gibberish"}) {
    EXPECT_EQ(answer("k.cl '" + options + "'"), "miss") << options;
  }
  EXPECT_EQ(answer("k.cl '-DA -DB=2'", "POCL_EXTRA_BUILD_FLAGS='-cl-std=CL3.0 -DA=3'"), "23300");
  EXPECT_EQ(answer("k.cl '-DA -DB=2 -cl-mad-enable'", "POCL_EXTRA_BUILD_FLAGS=-DA=3"), "miss");
  EXPECT_EQ(count(output("k.cl '-DA=\"'"), "OpenCL error -43"), 1);
}

TEST_F(BuiltAhead, IncludedFilesAreFoundAsTheCompilerWouldFindThem) {
  write_kernel("src/k.cl", "#include HEADER\n#include <opencl-c.h>", "VALUE");
  for (const std::string folder : {"src", "moved", "edited"}) {
    scratch.write(folder + "/sub/outer.h", "#include \"inner.h\"\n");
    scratch.write(folder + "/sub/inner.h", folder == "edited"  ? "#define VALUE 6\n"
                                           : folder == "moved" ? "#define VALUE 5\r\n"
                                                               : "#define VALUE 5\n");
  }
  scratch.write("decoy/inner.h", "#define VALUE 7\n");
  const std::string header = R"(-DHEADER=\"sub/outer.h\")";
  make("-b '" + header + "' src/k.cl");
  const auto with = [&](const std::string& folders) { return "src/k.cl '" + header + " " + folders + "'"; };

  EXPECT_EQ(answer(with("-I src")), "5");
  EXPECT_EQ(answer(with("-I decoy -I moved -I edited")), "5");
  EXPECT_EQ(count(output(with("-I edited -I moved")), "was not made with this edited/sub/inner.h"), 1);
  EXPECT_EQ(count(output(with("")), "includes sub/outer.h, which is not found here"), 1);
  make("-b '" + header + " -I edited' " + "$(cp src/k.cl . && echo k.cl)", "second.bin");
  EXPECT_EQ(answer(with("-I edited -I moved")), "6");
}

TEST_F(BuiltAhead, AFileThatWasAbsentMustStillBe) {
  write_kernel("k.cl", "#if __has_include(\"local.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif",
               "VALUE");
  make("k.cl");
  EXPECT_EQ(answer("k.cl ''"), "1");
  scratch.write("local.h", "");
  EXPECT_EQ(answer("k.cl ''"), "miss");
}

TEST_F(BuiltAhead, OtherTargetsAndOtherFilesArePassedOver) {
  scratch.write("k.cl", "kernel void answer(global int* out) { out[get_global_id(0)] = sizeof(size_t); }");
  ASSERT_EQ(cc("--target cortex-a9 k.cl -o first/narrow.bin"), "");
  ASSERT_EQ(count(cc("--target xillybus --sizing estimate k.cl -o first/logic"), "failed"), 0);
  ASSERT_EQ(shell("head -c 99 first/narrow.bin > first/cut.bin && mkfifo first/pipe"), "");
  const std::string path = "TANDEM_PROGRAM_PATH=absent:first::second";
  const std::string log = output("k.cl ''", path);
  EXPECT_EQ(count(log, "is for another target"), 2) << log;
  EXPECT_EQ(count(log, "first/cut.bin cannot be read: the program binary is cut short"), 1) << log;
  ASSERT_EQ(cc("k.cl -o second/any-name"), "");
  EXPECT_EQ(answer("k.cl ''", path), "8");
  EXPECT_EQ(answer("k.cl ''"), "miss");
}

TEST_F(BuiltAhead, TheCommandInTheLogIsExact) {
  write_kernel("it's $HOME.cl", "", "sizeof(TEXT) + LETTER + EXTRA");
  scratch.write("options", R"(-D "TEXT=\"$(a) `b`;\\\\\"" -DLETTER='a')");
  const std::string arguments = R"x("it's \$HOME.cl" "$(cat options)")x";
  const std::string settings = "POCL_EXTRA_BUILD_FLAGS=-DEXTRA=1000 TANDEM_PROGRAM_PATH='my programs'";
  obey(output(arguments, settings));
  EXPECT_EQ(answer(arguments, settings), "1108");
}

TEST_F(BuiltAhead, ASourceThatIsNoFileHereIsSaved) {
  write_kernel("far/k.txt", "", "N");
  for (const std::string number : {"1", "2"}) obey(output("far/k.txt -DN=" + number, "TANDEM_CPU_LEVEL=sse"));
  for (const std::string number : {"1", "2"})
    EXPECT_EQ(answer("far/k.txt -DN=" + number, "TANDEM_CPU_LEVEL=sse"), number);
}

TEST_F(BuiltAhead, TheRuntimeAloneIsOfTheEmbeddedProfile) {
  const std::string facts = shell(without_compiler() + " clinfo --raw | tr -s ' '");
  for (const char* fact : {"CL_DEVICE_PROFILE EMBEDDED_PROFILE", "CL_DEVICE_COMPILER_AVAILABLE CL_FALSE"})
    EXPECT_EQ(count(facts, fact), 1) << fact;
  EXPECT_NE(count(shell(without_compiler() + " clinfo --prop CL_DEVICE_EXTENSIONS"), "cles_khr_int64"), 0);
}

}  // namespace
}  // namespace tandem::test
