// Minimum and maximum, which on a GPU are one instruction that lets a NaN give way.

#include "real.h"

BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minnum(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maxnum(x, y); }
BUILTIN T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }
