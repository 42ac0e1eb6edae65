#include "compiler/spirv/lines.hpp"

#include <llvm/IR/Module.h>

namespace tandem::spirv {

Lines::Lines(Reader& reader, std::span<const Instruction> instructions)
    : reader_(reader),
      builder_(reader.module),
      has_lines_(std::ranges::find(instructions, spv::OpLine, &Instruction::code) != instructions.end()) {
  reader.module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  unit_ = builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_OpenCL),
                                     builder_.createFile("<SPIR-V>", "."), "", true, "", 0, "",
                                     llvm::DICompileUnit::LineTablesOnly);
}

void Lines::enter(llvm::Function& function, std::string_view name) {
  function_ = builder_.createFunction(unit_->getFile(), name, "", unit_->getFile(), 0,
                                      builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), 0,
                                      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  function.setSubprogram(function_);
  move_to(function_, 0, 0);
}

bool Lines::take(const Instruction& instruction, size_t number) {
  if (function_ && !has_lines_) move_to(function_, number, 0);
  if (instruction.code != spv::OpLine && instruction.code != spv::OpNoLine) return false;
  if (!function_) return true;
  if (instruction.code == spv::OpNoLine) {
    move_to(function_, 0, 0);
  } else {
    llvm::DIFile* file = builder_.createFile(reader_.annotations.text(instruction.word(0)), ".");
    move_to(builder_.createLexicalBlockFile(function_, file), instruction.word(1), instruction.word(2));
  }
  return true;
}

void Lines::finish() { builder_.finalize(); }

void Lines::move_to(llvm::DIScope* scope, uint32_t line, uint32_t column) {
  reader_.builder.SetCurrentDebugLocation(llvm::DILocation::get(reader_.context, line, column, scope));
}

}  // namespace tandem::spirv
