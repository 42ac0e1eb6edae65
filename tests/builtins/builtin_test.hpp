// A fixture that evaluates OpenCL C expressions over arrays.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "support/opencl_test.hpp"

namespace tandem::test {

template <class T>
std::string type_name() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
  const char* const by_size[] = {"char", "short", "int", "long"};
  return std::string(std::is_signed_v<T> ? "" : "u") + by_size[std::countr_zero(sizeof(T))];
}

// Tells the zeros apart, and takes all NaNs as one.
template <class T>
bool same(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  } else {
    return a == b;
  }
}

class BuiltinTest : public OpenClTest {
 protected:
  // One row of results for each expression. The inputs are `a`, `b` and `c`, in vectors of `width`.
  // An expression may use `whole`, of the type of `a`, and `n`, an int vector, for second results.
  template <class Result, class... Inputs>
  std::vector<std::vector<Result>> evaluate_all(const std::vector<std::string>& expressions, size_t width,
                                                const std::vector<Inputs>&... inputs) {
    const size_t count = std::min({inputs.size()...});
    const std::string source =
        kernel_source(type_name<Result>(), {type_name<Inputs>()...}, expressions, width);
    const Buffer out = make_buffer(expressions.size() * count * sizeof(Result));
    run(build_kernel(source), {{count / width}}, out, static_cast<cl_uint>(count), upload(inputs)...);
    const std::vector<Result> all = download<Result>(out);
    std::vector<std::vector<Result>> rows;
    for (auto row = all.begin(); row != all.end(); row += count)
      rows.emplace_back(row, row + count / width * width);
    return rows;
  }

  template <class Result, class... Inputs>
  std::vector<Result> evaluate(const std::string& expression, size_t width,
                               const std::vector<Inputs>&... inputs) {
    return evaluate_all<Result>({expression}, width, inputs...)[0];
  }

  // Expects each condition to hold in a kernel where `zero` is 0, which the compiler cannot know.
  void expect_true(const std::string& declarations, const std::vector<std::string>& conditions);

 private:
  static std::string kernel_source(const std::string& result, const std::vector<std::string>& inputs,
                                   const std::vector<std::string>& expressions, size_t width);
};

}  // namespace tandem::test
