#include "builtins/builtin_test.hpp"

namespace tandem::test {

constexpr const char* enable_half = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

std::string BuiltinTest::kernel_source(const std::string& result, const std::vector<std::string>& inputs,
                                       const std::vector<std::string>& expressions, size_t width) {
  const std::string suffix = width == 1 ? "" : std::to_string(width);
  std::string source = enable_half;
  source += "#define vload(i, p) (p)[i]\n#define vstore(x, i, p) (p)[i] = (x)\n";
  source += "kernel void evaluate(global " + result + "* out, uint count";
  std::string body = "size_t i = get_global_id(0); " + inputs[0] + suffix + " whole; int" + suffix + " n;\n";
  char name = 'a';
  for (const std::string& type : inputs) {
    source += ", global const " + type + "* in_" + name;
    body += type + suffix + " " + name + " = vload" + suffix + "(i, in_" + name + ");\n";
    ++name;
  }
  for (const std::string& expression : expressions) {
    body += "vstore" + suffix + "((" + result + suffix + ")(" + expression + "), i, out); out += count;\n";
  }
  return source + ") {\n" + body + "}";
}

void BuiltinTest::expect_true(const std::string& declarations, const std::vector<std::string>& conditions) {
  std::string source = enable_half;
  source += "kernel void check(global int* out, global const int* in) {\nint zero = in[0];\n" + declarations;
  for (const std::string& condition : conditions) source += "\n*out++ = " + condition + ";";
  const Buffer out = upload(std::vector<cl_int>(conditions.size()));
  run(build_kernel(source + "}", "-cl-std=CL3.0"), {{1}}, out, upload(std::vector<cl_int>{0}));
  const std::vector<cl_int> results = download<cl_int>(out);
  for (size_t i = 0; i < conditions.size(); ++i) EXPECT_EQ(results[i], 1) << conditions[i];
}

}  // namespace tandem::test
