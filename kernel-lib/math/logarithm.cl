// log, log2, log10 and log1p.

#include "math/logarithm.h"

BUILTIN T log(T x) { return natural_log(x); }

BUILTIN T log2(T x) {
  const LogArgument a = split(x);
  return a.e + muladd(a.f, (T)M_LOG2E, log_excess(a.f) * (T)M_LOG2E);
}

// The constants are in two parts, so that powers of ten give integers. Both parts of log10 2 are
// positive, as an infinite e needs.
BUILTIN T log10(T x) {
  const LogArgument a = split(x);
  const T small = muladd(log_excess(a.f), log10_e[0], muladd(a.f, log10_e[1], a.e * log10_2_parts[1]));
  return muladd(a.e, log10_2_parts[0], muladd(a.f, log10_e[0], small));
}

BUILTIN T log1p(T x) {
  const T result = log_of_one_plus(x);
  return x == 0 ? x : result;
}
