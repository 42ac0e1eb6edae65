#include "core/program_search.hpp"

#include <algorithm>
#include <cctype>

#include "binary/container.hpp"
#include "binary/digest.hpp"
#include "binary/files.hpp"
#include "binary/logic_target.hpp"
#include "binary/option_words.hpp"
#include "binary/recipe.hpp"
#include "core/log.hpp"
#include "core/platform.hpp"
#include "core/settings.hpp"

namespace tandem {
namespace {

constexpr size_t short_digest_length = 12;

std::vector<std::string> program_folders() {
  std::vector<std::string> folders = split(settings().program_path, ':');
  if (folders.empty()) folders.push_back(share_directory() + "/programs");
  return folders;
}

// As one word of a shell's command.
std::string quoted(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || std::string_view("/._-").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string_view(&letter, 1);
  return word + "'";
}

class Search {
 public:
  Search(const std::string& source, const std::string& options, const Device& device)
      : source_(source), digest_(text_digest(source)), options_(options), wanted_(options), device_(device) {}

  BuildResult run() {
    const std::vector<std::string> folders = program_folders();
    for (const std::string& folder : folders) {
      for (const std::string& path : list_folder(folder)) {
        if (try_file(path)) return std::move(result_);
        // It may be a bitstream's folder.
        for (const std::string& inner : list_folder(path)) {
          if (try_file(inner)) return std::move(result_);
        }
      }
    }
    std::string log = "error: this Tandem has no compiler, and the program has not been built ahead\n";
    for (const std::string& folder : folders) log += "note: looked in " + folder + " (TANDEM_PROGRAM_PATH)\n";
    return {.status = BuildStatus::no_compiler, .log = log + notes_ + remedy(folders.front())};
  }

 private:
  bool try_file(const std::string& path) {
    const OpenFile file = open_for_reading(path);
    if (!starts_with(file, container_magic)) return false;
    std::string obstacle;
    try {
      for (Module& module : read_container(read_all(file).value_or(""))) {
        if (module.recipe.source != digest_) continue;
        obstacle = obstacle_to(module);
        if (!obstacle.empty()) continue;
        log(Topic::cache, "built ahead: %s", path.c_str());
        result_ = {.status = BuildStatus::success, .module = std::move(module)};
        return true;
      }
    } catch (const std::runtime_error& error) {
      obstacle = std::string("cannot be read: ") + error.what();
    }
    if (!obstacle.empty()) notes_ += "note: " + path + " " + obstacle + "\n";
    return false;
  }

  std::string obstacle_to(const Module& module) const {
    constexpr const char* foreign = "is for another target";
    if (module.address_bits != device_.traits().address_bits) return foreign;
    try {
      device_.driver().check_binary(module);
    } catch (const Error&) {
      return foreign;
    }
    return wanted_.difference_from(module.recipe);
  }

  bool holds_source(const std::string& path) const {
    const std::optional<std::string> text = read_all(open_for_reading(path));
    return text && text_digest(*text) == digest_;
  }

  // Programs often put their source together from strings, so that no file holds it. Empty if none can.
  std::string source_file() const {
    for (const std::string& path : list_folder(".")) {
      if (path.ends_with(".cl") && holds_source(path)) return path;
    }
    const std::string& folder = settings().temporary_folder;
    std::string path = (folder.starts_with('/') ? folder : "/tmp") + "/tandem-" +
                       digest_.substr(0, short_digest_length) + ".cl";
    const OpenFile fresh(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (fresh && !write_all(fresh, source_)) unlink(path.c_str());
    return holds_source(path) ? path : "";
  }

  std::string remedy(const std::string& folder) const {
    const std::string& target = device_.traits().offline_target;
    const std::string file = source_file();
    std::string text = file.empty() ? "Save the source as program.cl. " : "";
    text +=
        "Run this where tandem-cc is installed, and bring its output here:\n  tandem-cc --target " + target;
    if (!options_.empty()) text += " -b " + quoted(options_);
    text += " " + (file.empty() ? "program.cl" : quoted(file));
    const std::string name = digest(digest_ + options_).substr(0, short_digest_length) + "-" + target;
    return text + " -o " + quoted(folder + "/" + name + (target == logic_triple ? "" : ".bin")) + "\n";
  }

  const std::string& source_;
  const std::string digest_;
  const std::string& options_;
  const BuildOptions wanted_;
  const Device& device_;
  std::string notes_;  // on what came near
  BuildResult result_;
};

}  // namespace

BuildResult find_built_program(const std::string& source, const std::string& options, const Device& device) {
  try {
    return Search(source, options, device).run();
  } catch (const InvalidOptions& error) {
    return {.status = BuildStatus::invalid_options, .log = std::string("error: ") + error.what() + "\n"};
  }
}

}  // namespace tandem
