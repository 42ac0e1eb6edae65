#include "compiler/frontend/inclusions.hpp"

#include <clang/Lex/Preprocessor.h>

#include <map>
#include <tuple>

#include "binary/recipe.hpp"
#include "compiler/frontend/source_files.hpp"

namespace tandem::compiler {
namespace {

using clang::CharSourceRange;
using clang::OptionalFileEntryRef;
using clang::SourceLocation;
using llvm::StringRef;

// For a search that the runtime cannot repeat.
constexpr const char* matches_no_text = "?";

class Recorder final : public clang::PPCallbacks {
 public:
  Recorder(clang::SourceManager& sources, std::vector<Inclusion>& inclusions)
      : sources_(sources), inclusions_(inclusions) {}

  void InclusionDirective(SourceLocation at, const clang::Token& directive, StringRef name, bool is_angled,
                          CharSourceRange, OptionalFileEntryRef file, StringRef, StringRef,
                          const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
    const bool goes_on = directive.getIdentifierInfo()->getPPKeywordID() == clang::tok::pp_include_next;
    entering_ = goes_on ? add_unrepeatable(name) : add(at, name, is_angled, file);
  }

  void HasInclude(SourceLocation at, StringRef name, bool is_angled, OptionalFileEntryRef file,
                  clang::SrcMgr::CharacteristicKind) override {
    add(at, name, is_angled, file);
  }

  void EmbedDirective(SourceLocation, StringRef name, bool, OptionalFileEntryRef,
                      const clang::LexEmbedParametersResult&) override {
    add_unrepeatable(name);
  }

  void HasEmbed(SourceLocation, StringRef name, bool, OptionalFileEntryRef) override {
    add_unrepeatable(name);
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile) numbers_[file] = std::exchange(entering_, 0);
  }

 private:
  static bool is_users(OptionalFileEntryRef file) {
    return file && !file->getName().starts_with(system_folder);
  }

  // Both return the inclusion's number.
  uint32_t add(SourceLocation at, StringRef name, bool is_angled, OptionalFileEntryRef file) {
    const clang::FileID includer = sources_.getFileID(sources_.getExpansionLoc(at));
    if (!is_users(sources_.getFileEntryRefForID(includer))) return 0;
    const uint32_t named_in = numbers_.lookup(includer);
    const auto [entry, is_new] =
        known_.try_emplace({named_in, name.str(), is_angled}, inclusions_.size() + 1);
    if (is_new) {
      const auto text = is_users(file) ? sources_.getMemoryBufferForFileOrNone(*file) : std::nullopt;
      inclusions_.push_back({name.str(), is_angled, named_in, text ? text_digest(text->getBuffer()) : ""});
    }
    return entry->second;
  }

  uint32_t add_unrepeatable(StringRef name) {
    inclusions_.push_back({.name = name.str(), .text = matches_no_text});
    return inclusions_.size();
  }

  clang::SourceManager& sources_;
  std::vector<Inclusion>& inclusions_;
  std::map<std::tuple<uint32_t, std::string, bool>, uint32_t> known_;
  llvm::DenseMap<clang::FileID, uint32_t> numbers_;
  uint32_t entering_ = 0;
};

}  // namespace

void record_inclusions(clang::Preprocessor& preprocessor, std::vector<Inclusion>& inclusions) {
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor.getSourceManager(), inclusions));
}

}  // namespace tandem::compiler
