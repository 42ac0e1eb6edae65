// The build tool that splits the kernel library's modules by function and packs them into one archive.
// Usage: pack-builtins ARCHIVE MODULE...
// A module named *.32.bc or *.64.bc is for that pointer size alone, and one named gpu-* for GPUs.

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <string>
#include <vector>

#include "compiler/builtins/archive.hpp"

namespace tandem::compiler::builtins {
namespace {

using Key = std::pair<std::string, uint32_t>;  // symbol and pointer bits
using Globals = llvm::SmallPtrSet<const llvm::Value*, 16>;

// Leaves nothing that could disagree with the importing module.
void neutralize(llvm::Module& module) {
  while (!module.named_metadata_empty()) module.eraseNamedMetadata(&*module.named_metadata_begin());
  module.setSourceFileName("");
  for (llvm::Function& function : module) {
    for (const llvm::Attribute& attribute : function.getAttributes().getFnAttrs()) {
      if (attribute.isStringAttribute()) function.removeFnAttr(attribute.getKindAsString());
    }
  }
}

// Adds what `user` refers to, except other functions' bodies that have an entry of their own.
void collect(const llvm::User& user, Globals& needed) {
  if (!needed.insert(&user).second) return;
  auto visit_operands = [&](const llvm::User& of) {
    for (const llvm::Value* operand : of.operand_values()) {
      const auto* function = llvm::dyn_cast<llvm::Function>(operand);
      if (function != nullptr && !function->hasLocalLinkage()) continue;
      if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) collect(*constant, needed);
    }
  };
  visit_operands(user);
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&user)) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) visit_operands(instruction);
  }
}

std::string extract(const llvm::Function& function) {
  Globals needed;
  collect(function, needed);
  llvm::ValueToValueMapTy clones;
  const auto module = llvm::CloneModule(*function.getParent(), clones, [&](const llvm::GlobalValue* global) {
    return needed.contains(global);
  });
  std::vector<llvm::GlobalValue*> unused;
  for (llvm::GlobalValue& global : module->global_values()) {
    if (global.isDeclaration() && global.use_empty()) unused.push_back(&global);
  }
  for (llvm::GlobalValue* global : unused) global->eraseFromParent();

  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
}

llvm::Error add_module(llvm::StringRef path, std::map<Key, std::string>& functions) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return llvm::createFileError(path, file.getError());
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile(**file, context);
  if (!module) return llvm::createFileError(path, module.takeError());
  neutralize(**module);

  const uint32_t pointer_bits = path.ends_with(".32.bc") ? 32 : path.ends_with(".64.bc") ? 64 : 0;
  const std::string prefix(llvm::sys::path::filename(path).starts_with("gpu-") ? gpu_prefix : "");
  for (const llvm::Function& function : **module) {
    if (function.isDeclaration() || function.hasLocalLinkage()) continue;
    if (!functions.emplace(Key{prefix + function.getName().str(), pointer_bits}, extract(function)).second) {
      return llvm::createStringError(path + " defines " + function.getName() + " again");
    }
  }
  return llvm::Error::success();
}

void write_archive(const std::map<Key, std::string>& functions, llvm::raw_ostream& out) {
  const uint32_t count = functions.size();
  const size_t contents_offset = sizeof count + count * sizeof(ArchiveEntry);
  std::string contents;
  auto append = [&](const std::string& bytes) {
    const ArchiveSpan span{static_cast<uint32_t>(contents_offset + contents.size()),
                           static_cast<uint32_t>(bytes.size())};
    contents += bytes;
    contents.resize(llvm::alignTo(contents.size(), alignof(ArchiveEntry)));
    return span;
  };

  // The names lie together, so that a search touches few pages.
  std::vector<ArchiveEntry> entries;
  entries.reserve(count);
  for (const auto& [key, bitcode] : functions) {
    entries.push_back({.symbol = append(key.first), .pointer_bits = key.second});
  }
  auto entry = entries.begin();
  for (const auto& [key, bitcode] : functions) (entry++)->bitcode = append(bitcode);

  out.write(reinterpret_cast<const char*>(&count), sizeof count);
  out.write(reinterpret_cast<const char*>(entries.data()), count * sizeof(ArchiveEntry));
  out << contents;
}

}  // namespace
}  // namespace tandem::compiler::builtins

int main(int argc, char** argv) {
  using namespace tandem::compiler::builtins;
  const llvm::ExitOnError exit_on_error("pack-builtins: ");
  if (argc < 3) exit_on_error(llvm::createStringError("usage: pack-builtins ARCHIVE MODULE..."));
  std::map<Key, std::string> functions;
  for (int i = 2; i < argc; ++i) exit_on_error(add_module(argv[i], functions));
  exit_on_error(llvm::writeToOutput(argv[1], [&](llvm::raw_ostream& out) {
    write_archive(functions, out);
    return llvm::Error::success();
  }));
}
