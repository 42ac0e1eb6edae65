// A GPU splits an access that may be unaligned into bytes. In its own memory, every pixel is aligned.
#define LOOSE
#include "../images/pixels.cl"
