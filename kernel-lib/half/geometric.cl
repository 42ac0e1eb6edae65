// The geometric functions for WIDTH halves. They work in float, where no sum of their squares leaves the range.

#include "builtin.h"

#if WIDTH == 1
#define VECTOR(type) type
#else
#define VECTOR(type) JOIN(type, WIDTH)
#endif

typedef VECTOR(half) V;
typedef VECTOR(float) Wide;

#define widened VECTOR(convert_float)
#define rounded VECTOR(convert_half)

// A declaration hides Clang's overloads of its name.
BUILTIN float dot(Wide p, Wide q);
BUILTIN Wide normalize(Wide p);

BUILTIN half dot(V p, V q) { return (half)dot(widened(p), widened(q)); }
BUILTIN half length(V p) { return (half)fast_length(widened(p)); }
BUILTIN half distance(V p, V q) { return (half)fast_distance(widened(p), widened(q)); }
BUILTIN V normalize(V p) { return rounded(normalize(widened(p))); }

#if WIDTH >= 3
BUILTIN Wide cross(Wide p, Wide q);
BUILTIN V cross(V p, V q) { return rounded(cross(widened(p), widened(q))); }
#endif
