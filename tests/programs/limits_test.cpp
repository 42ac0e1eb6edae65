// Large sources build, and those past a limit are refused, within 4 GiB of addresses and a minute of CPU.
#include "programs/process_test.hpp"

namespace tandem::test {
namespace {

// '@' stands for the number of the copy, from 1, and '`' for the one before.
std::string repeated(std::string_view pattern, int times) {
  std::string text;
  for (int copy = 1; copy <= times; ++copy) {
    for (const char letter : pattern) {
      if (letter == '@' || letter == '`') {
        text += std::to_string(letter == '@' ? copy : copy - 1);
      } else {
        text += letter;
      }
    }
  }
  return text;
}

class Limits : public ProcessTest {
 protected:
  std::string outcome(const std::string& preamble, const std::string& expression = "1") {
    write_kernel("k.cl", preamble, expression);
    return run_program("k.cl -w", "ulimit -v 4194304 && ulimit -t 60 && POCL_KERNEL_CACHE=0");
  }

  testing::AssertionResult refuses(const std::string& reason, const std::string& preamble,
                                   const std::string& expression = "1") {
    const std::string output = outcome(preamble, expression);
    if (count(output, reason) != 0 && output.ends_with("OpenCL error -11\nfailed\n"))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << output.substr(0, 1000);
  }
};

TEST_F(Limits, GeneratedCodeIsWithinThem) {
  EXPECT_EQ(outcome("constant int table[] = {" + repeated("-@,", 100'000) + "};", "table[99998]"),
            "answer -99999\ncompiled\n");
  EXPECT_EQ(outcome("", "(long)out * 0" + repeated("+1", 5000)), "answer 5000\ncompiled\n");
  EXPECT_EQ(outcome("int pick(int x) {" + repeated("if (x == @) return -@; else ", 2000) + "return 0; }",
                    "pick(1999)"),
            "answer -1999\ncompiled\n");
  EXPECT_EQ(outcome("#define TWICE(x) x + x", repeated("TWICE(", 14) + "1" + repeated(")", 14)),
            "answer 16384\ncompiled\n");
  EXPECT_EQ(outcome("int f0() { return 0; }" + repeated("int f@() { return f`() + 1; }", 1000), "f1000()"),
            "answer 1000\ncompiled\n");
  EXPECT_EQ(outcome("", repeated("(", 1000) + "7" + repeated(")", 1000)), "answer 7\ncompiled\n");
}

TEST_F(Limits, Size) {
  const std::string spaces((size_t{64} << 20) + 1, ' ');
  EXPECT_TRUE(refuses("the source is larger than 64 MiB", spaces));
  scratch.write("large.h", spaces);
  EXPECT_TRUE(refuses("File too large", "#include \"large.h\""));
}

TEST_F(Limits, Nesting) {
  EXPECT_TRUE(refuses("<source>:2: an expression has more than 32768 operators", "",
                      "*out" + repeated("+1", 1'000'000)));
  EXPECT_TRUE(refuses("more than 32768 operators", "",
                      repeated("(", 100) + "*out" + repeated(repeated(",1", 10'000) + ")", 100)));
  EXPECT_TRUE(refuses("nested too deeply", "", repeated("!", 1'000'000) + "1"));
  EXPECT_TRUE(refuses("nest", "", repeated("(", 1'000'000) + "1"));
  EXPECT_TRUE(
      refuses("nested too deeply", "void f(int x) {" + repeated("if (x) {} else ", 1'000'000) + ";}"));
  EXPECT_TRUE(refuses("nested too deeply", "#if " + repeated("(", 1'000'000) + "\n#endif"));
  EXPECT_TRUE(refuses("more than 16384 types",
                      "struct s0 { int x; };" + repeated("struct s@ { struct s` x; };", 100'000)));
  EXPECT_TRUE(refuses("more than 65536 functions", repeated("void f@() {}", 70'000)));
  EXPECT_TRUE(refuses("calls are nested more than 1024 deep",
                      "int f0() { return 0; }" + repeated("int f@() { return f`(); }", 2000), "f2000()"));
}

TEST_F(Limits, Macros) {
  const std::string reason = "more than 16 million tokens";
  const std::string nested = repeated("F(", 60) + "x" + repeated(")", 60);
  EXPECT_TRUE(refuses(reason, "#define M0\n" + repeated("#define M@ M` M`\n", 60) + "M60"));
  EXPECT_TRUE(refuses(reason, "#define F(x) x x", nested));
  EXPECT_TRUE(refuses(reason, "#define F(x)" + repeated(" x", 20'000), nested));
  EXPECT_TRUE(refuses(reason, "#define JOIN(x) x##x\n#define F(x) JOIN(x)", nested));
}

// Clang is stopped wherever it happens to be.
TEST_F(Limits, InTheMidstOfOtherThings) {
  const std::string deep = "#define B0 !!!!!!!!\n" + repeated("#define B@ B` B`\n", 18);
  for (const char* place :
       {"#if B18 1\n#endif", "struct s { int x[B18 1]; };",
        "void f() { for (;;) switch (1) { case B18 1:; } }", "__attribute__((aligned(B18 1))) int x;"})
    EXPECT_TRUE(refuses("nested too deeply", deep + place)) << place;
  EXPECT_TRUE(refuses("more than 8192 tokens", deep + "void f() {\n#pragma unroll B18 1\nfor (;;); }"));
  EXPECT_TRUE(refuses("more than 8192 tokens",
                      deep + "#define P(x) _Pragma(#x)\nvoid f() { P(unroll B18 1) for (;;); }"));
  EXPECT_TRUE(refuses("more than 16 million tokens",
                      "#define F(x, ...) #x (x) __VA_OPT__(x a##__VA_ARGS__ F(x))\n#if " +
                          repeated("F(", 40) + "y" + repeated(", z)", 40) + "\n#endif"));
  scratch.write("inner.h", "#ifndef INNER\n#define INNER\nint x = B18 1;\n#endif\n");
  EXPECT_TRUE(refuses("inner.h:3: ", deep + "#if 1\n#include \"inner.h\"\n#include \"inner.h\"\n#endif"));
}

TEST_F(Limits, Includes) {
  scratch.write("self.h", "#include \"self.h\"\n");
  EXPECT_TRUE(refuses("#include nested too deeply", "#include \"self.h\""));
  scratch.write("twice.h",
                "#if __INCLUDE_LEVEL__ < 60\n#include \"twice.h\"\n#include \"twice.h\"\n#endif\n");
  EXPECT_TRUE(refuses("more than 16 million tokens", "#include \"twice.h\""));
}

}  // namespace
}  // namespace tandem::test
