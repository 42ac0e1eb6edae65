// The files that Clang sees: the job's own in memory, over the disk, whose every answer is recorded.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "binary/compiler.hpp"

namespace tandem::compiler {

// These folders exist only in memory.
inline constexpr std::string_view program_folder = "/<program>/";  // the source and its embedded headers
inline constexpr std::string_view system_folder = "/<system>/";
inline constexpr std::string_view prelude_name = "opencl-c.h";

// A source that is no file has a name in angle brackets, and lies in program_folder.
std::string source_path(const SourceFile& source);

// Both arguments must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(const CompileJob& job,
                                                             std::vector<Dependency>& dependencies);

}  // namespace tandem::compiler
