// The files of a bitstream folder that describe a whole design.
#pragma once

#include "bitstream/design.hpp"

namespace tandem::bitstream {

std::string manifest_xml(const Design& design);
std::string manifest_verilog(const std::string& xml);
std::string top_verilog(const Design& design, size_t manifest_bytes);
std::string report_text(const Design& design);

}  // namespace tandem::bitstream
