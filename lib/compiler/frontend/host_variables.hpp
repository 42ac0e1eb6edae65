// What binary/host_variable.hpp describes, in a program's data.
#pragma once

namespace llvm {
class Module;
}

namespace tandem::compiler {

// For a module from prepare_data.
void describe_variables_to_host(llvm::Module& data);

}  // namespace tandem::compiler
