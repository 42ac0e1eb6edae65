// Prints a scheduled kernel as a Verilog-2005 module for the shell.
#pragma once

#include "compiler/rtl/dataflow.hpp"
#include "compiler/rtl/pipeline/schedule.hpp"

namespace tandem::rtl {

std::string print_verilog(const std::string& module_name, const Dataflow& flow, const Schedule& schedule,
                          const LogicPorts& ports);

}  // namespace tandem::rtl
