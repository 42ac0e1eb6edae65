// Stands in for libFuzzer in the ordinary build: runs each file in a folder once.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

#include "fuzzer.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a finding
  tandem::fuzz::expect(argc == 2 && !std::filesystem::is_empty(argv[1]), "a folder of inputs");
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::cerr << entry.path() << '\n';
    std::ifstream file(entry.path(), std::ios::binary);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
