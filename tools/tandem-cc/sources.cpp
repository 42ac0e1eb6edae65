#include "sources.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "binary/files.hpp"
#include "binary/recipe.hpp"
#include "core/compiler.hpp"

namespace tandem::cc {
namespace {

std::string escaped_for_make(const std::string& path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

std::string read_file(const std::string& path) {
  const OpenFile file = open_for_reading(path);
  if (!file) throw std::runtime_error("cannot open " + path + ": " + std::strerror(errno));
  std::optional<std::string> bytes = read_all(file);
  if (!bytes)
    throw std::runtime_error("cannot read " + path + ": it must be a regular file of at most 1 GiB");
  return std::move(*bytes);
}

void write_file(const std::string& path, std::string_view bytes) {
  std::error_code shows_in_open;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), shows_in_open);
  const OpenFile file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file, bytes))
    throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

Sources::Sources(const std::vector<std::string>& paths, std::string options)
    : options_(std::move(options)), files_read_(paths.begin(), paths.end()) {
  for (const std::string& path : paths) files_.push_back({path, read_file(path)});
}

Module Sources::accept(BuildResult result) {
  if (logs_printed_.insert(result.log).second) std::fputs(result.log.c_str(), stderr);
  if (result.status != BuildStatus::success) throw BuildFailed();
  for (const auto& [path, state] : result.dependencies) {
    if (!state.empty() && state != folder_state) files_read_.insert(path);
  }
  return std::move(result.module);
}

Module Sources::accept_whole(const SourceFile& file, BuildResult result) {
  result.module.recipe = {text_digest(file.text), options_, std::move(result.inclusions)};
  return accept(std::move(result));
}

bool Sources::compile_in(const Dialect& dialect) const {
  return std::ranges::all_of(files_, [&](const SourceFile& file) {
    return shared_compiler().compile({file, {}, options_, dialect, ModuleKind::object}).status ==
           BuildStatus::success;
  });
}

Module Sources::build(const Dialect& dialect) {
  if (files_.size() == 1)
    return accept_whole(files_[0], shared_compiler().compile({files_[0], {}, options_, dialect}));
  std::vector<Module> objects;
  std::vector<const Module*> inputs;
  objects.reserve(files_.size());
  inputs.reserve(files_.size());
  for (const SourceFile& file : files_) {
    objects.push_back(accept(shared_compiler().compile({file, {}, options_, dialect, ModuleKind::object})));
    inputs.push_back(&objects.back());
  }
  return accept(shared_compiler().link(inputs, options_));
}

std::vector<Module> Sources::build_apart_or_together(const Dialect& dialect) {
  std::vector<BuildResult> results;
  for (const SourceFile& file : files_) {
    results.push_back(shared_compiler().compile({file, {}, options_, dialect}));
    if (results.back().status != BuildStatus::success) return {build(dialect)};
  }
  std::vector<Module> programs;
  programs.reserve(results.size());
  for (size_t i = 0; i < results.size(); ++i)
    programs.push_back(accept_whole(files_[i], std::move(results[i])));
  return programs;
}

std::string Sources::dependency_rule(const std::string& output) const {
  std::string rule = escaped_for_make(output) + ":";
  for (const std::string& path : files_read_) rule += " " + escaped_for_make(path);
  return rule + "\n";
}

}  // namespace tandem::cc
