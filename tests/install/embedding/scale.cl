#include "factor.h"

kernel void scale() { printf("%s %d\n", LABEL, 7 * FACTOR); }
