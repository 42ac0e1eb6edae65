#include "logic_folder.hpp"

#include <cstdio>

#include "core/compiler.hpp"
#include "core/platform.hpp"

namespace tandem::cc {

void make_logic_folder(Sources& sources, const std::string& folder, bitstream::Sizing sizing) {
  DeviceTraits traits;
  traits.extensions.assign(std::begin(logic_extensions), std::end(logic_extensions));
  const std::vector<Module> programs = sources.build_apart_or_together(dialect_of(traits));
  const bitstream::Job job{programs, module_directory() + "/../../share/tandem/shell", folder, sizing};
  try {
    std::fputs(bitstream::write_folder(shared_compiler(), job).c_str(), stdout);
  } catch (const bitstream::Refusal& refusal) {
    std::fprintf(stderr, "%s\n", refusal.what());
    throw BuildFailed();
  }
}

}  // namespace tandem::cc
