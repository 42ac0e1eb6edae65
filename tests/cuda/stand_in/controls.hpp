// What tests can ask of the stand-in for libcuda.so.1, beyond NVIDIA's API.
#pragma once

#include <cstddef>

extern "C" {
// While it is held, the pretend GPU takes commands and runs none.
void stand_in_hold(bool is_held);
// How often a function of the API has been called so far, by its symbol.
size_t stand_in_calls(const char* symbol);
}
