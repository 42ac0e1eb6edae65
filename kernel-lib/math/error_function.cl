// erf and erfc.

#include "math/exponential.h"

// For |x| up to 1.
HELPER T small_erf(T x) { return x * POLYNOMIAL(erf_terms, x * x); }

BUILTIN T erf(T x) {
  const T a = at_most(magnitude(x), BY_TYPE(4, 6));
  const T log_erfc = POLYNOMIAL(log_erfc_terms, a - 1);
  const T large = with_sign_of(1 - shifted_exp(log_erfc, 0), x);
  const T small = small_erf(x);
  return a < 1 ? small : large;
}

// erfc a = e^(-a^2) * g / (1 + 2a), where g is nearly constant, and smooth in (a - 4) / (a + 4).
BUILTIN T erfc(T x) {
  const T a = at_most(magnitude(x), BY_TYPE(10.25f, 27.5));
  const T g = POLYNOMIAL(erfc_terms, (a - 4) / (a + 4));
  const T positive = exp_of_pair(exact_product(-a, a)) * (g / muladd(2, a, 1));
  const T negative = 2 - positive;
  const T small = 1 - small_erf(x);
  return a < 0.5f ? small : x < 0 ? negative : positive;
}
