// What a program binary holds, for people.
#pragma once

#include <string_view>

namespace tandem::cc {

// Throws FormatError.
void print_description(std::string_view binary);

}  // namespace tandem::cc
