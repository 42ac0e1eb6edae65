#include "binary/fields.hpp"

namespace tandem {
namespace {

// Machine code is wrapped, so that a reader can step over what another release wrote.
struct WrappedCode {
  uint32_t abi_version = 0;
  std::string bytes;
};

void fields(Archive& archive, WrappedCode& code) { archive(code.abi_version, code.bytes); }

void machine_code_fields(Archive& archive, std::vector<MachineCode>& codes) {
  std::vector<WrappedCode> wrapped;
  wrapped.reserve(codes.size());
  for (const MachineCode& code : codes) wrapped.push_back({cpu::abi_version, encode(code)});
  archive(wrapped);
  if (!archive.reading()) return;
  for (const WrappedCode& code : wrapped) {
    if (code.abi_version == cpu::abi_version) codes.push_back(decode<MachineCode>(code.bytes));
  }
}

}  // namespace

void fields(Archive& archive, Inclusion& inclusion) {
  archive(inclusion.name, inclusion.is_angled, inclusion.named_in, inclusion.text);
}

void fields(Archive& archive, Recipe& recipe) { archive(recipe.source, recipe.options, recipe.inclusions); }

void fields(Archive& archive, Module& module) {
  archive.choice(module.kind, ModuleKind::executable);
  archive(module.address_bits, module.bitcode, module.kernels, module.variable_bytes);
  machine_code_fields(archive, module.machine_code);
  if (archive.version() >= 2) archive(module.compiler, module.recipe);
}

void fields(Archive& archive, NamedCode& named) { archive(named.kernel, named.code); }

void fields(Archive& archive, MachineCode& code) { archive(code.target, code.data_object, code.kernels); }

void fields(Archive& archive, SourceFile& file) { archive(file.name, file.text); }

void fields(Archive& archive, CompileJob& job) {
  Dialect& dialect = job.dialect;
  archive(job.source, job.headers, job.options, dialect.address_bits, dialect.device_version,
          dialect.language_version, dialect.extensions, dialect.embedded_profile, dialect.max_variable_bytes);
  archive.choice(job.kind, ModuleKind::executable);
}

void fields(Archive& archive, Dependency& dependency) { archive(dependency.path, dependency.state); }

void fields(Archive& archive, BuildResult& result) {
  archive.choice(result.status, BuildStatus::no_compiler);
  archive(result.log, result.module, result.dependencies, result.inclusions);
}

}  // namespace tandem
