// How each value is stored.
#pragma once

#include "binary/compiler.hpp"
#include "binary/kernel_fields.hpp"

namespace tandem {

// These are part of the program binary: a change needs a new container version.
void fields(Archive& archive, Inclusion& inclusion);
void fields(Archive& archive, Recipe& recipe);
void fields(Archive& archive, Module& module);

// These are stored under cpu::abi_version: a change needs a new one.
void fields(Archive& archive, NamedCode& named);
void fields(Archive& archive, MachineCode& code);

// These only reach the cache.
void fields(Archive& archive, SourceFile& file);
void fields(Archive& archive, CompileJob& job);
void fields(Archive& archive, Dependency& dependency);
void fields(Archive& archive, BuildResult& result);

}  // namespace tandem
