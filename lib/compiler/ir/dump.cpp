#include "compiler/ir/dump.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <stdexcept>

using namespace llvm;

namespace tandem::compiler {
namespace {

// Each variant of a kernel gets a folder of its own.
std::string new_folder(const std::string& parent, const std::string& kernel) {
  std::string name = kernel.substr(0, 200);  // those of SYCL are longer than a folder's may be
  std::ranges::replace_if(name, [](char letter) { return !isAlnum(letter); }, '_');
  std::ignore = sys::fs::create_directories(parent);  // the next call fails too
  for (unsigned number = 1;; ++number) {
    std::string folder = formatv("{0}/{1}.{2}", parent, name, number);
    const std::error_code error = sys::fs::create_directory(folder, /*IgnoreExisting=*/false);
    if (!error) return folder;
    if (error != std::errc::file_exists)
      throw std::runtime_error("cannot make " + folder + ": " + error.message());
  }
}

}  // namespace

Dump::Dump(const std::string& parent, const std::string& kernel, const llvm::Module& module)
    : module_(module), folder_(parent.empty() ? "" : new_folder(parent, kernel)) {
  after(0, "prepared");
}

void Dump::after(size_t number, std::string_view pass) const {
  if (folder_.empty()) return;
  Error error =
      writeToOutput(formatv("{0}/{1,0+2}-{2}.ll", folder_, number, pass).str(), [&](raw_ostream& file) {
        file << module_;
        return Error::success();
      });
  if (error) throw std::runtime_error("cannot write the IR: " + toString(std::move(error)));
}

}  // namespace tandem::compiler
