// The source files on the command line, built into one program.
#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "binary/compiler.hpp"

namespace tandem::cc {

// The compiler has already said why.
struct BuildFailed : std::exception {};

// Both throw std::runtime_error.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);

class Sources {
 public:
  Sources(const std::vector<std::string>& paths, std::string options);

  // Whether each file is free of errors. It prints nothing.
  bool compile_in(const Dialect& dialect) const;

  // Prints warnings and errors on standard error, each once however many dialects are built.
  Module build(const Dialect& dialect);

  // A program for each file if each is complete, so that they may reuse names; else one for all.
  std::vector<Module> build_apart_or_together(const Dialect& dialect);

  // A rule for Make or Ninja that names every file read so far.
  std::string dependency_rule(const std::string& output) const;

 private:
  Module accept(BuildResult result);
  // A program of one file is what clBuildProgram would make of its text, so it gets a recipe.
  Module accept_whole(const SourceFile& file, BuildResult result);

  std::vector<SourceFile> files_;
  std::string options_;
  std::set<std::string> files_read_;
  std::set<std::string> logs_printed_;
};

}  // namespace tandem::cc
