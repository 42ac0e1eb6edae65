// A program binary is refused with a FormatError, or read as something that can be written and read again.
#include "binary/container.hpp"
#include "binary/fields.hpp"
#include "fuzz/fuzzer.hpp"

namespace tandem::fuzz {
namespace {

template <class Reader>
void try_reading(Reader read) {
  std::vector<Module> modules;
  try {
    modules = read();
  } catch (const FormatError&) {
    return;
  }
  const std::string written = write_container(modules);
  expect(write_container(read_container(written)) == written, "what was read survives being written");
}

}  // namespace
}  // namespace tandem::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tandem;
  const std::string_view bytes = fuzz::as_text(data, size);
  fuzz::try_reading([&] { return read_container(bytes); });

  // The checksum stops nearly every change, so the body is also read without it.
  static const size_t header_bytes = write_container({}).size() - encode(std::vector<Module>{}).size();
  if (size > header_bytes)
    fuzz::try_reading([&] { return decode<std::vector<Module>>(bytes.substr(header_bytes)); });
  return 0;
}
