// What each math function must return, in extended precision, and the error that the specification allows.
#pragma once

#include <string>
#include <vector>

namespace tandem::test {

using Exact = long double;  // holds every value of every type

struct MathFunction {
  std::string name;
  std::string call;  // of `a` and `b`, or of `a` and the int `c`
  double ulps;       // zero for a correctly rounded result
  Exact (*reference)(Exact a, Exact b, int c);
};

const std::vector<MathFunction>& math_functions();

}  // namespace tandem::test
