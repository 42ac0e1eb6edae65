#include "compiler/frontend/limits.hpp"

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/source_files.hpp"
#include "compiler/session.hpp"

namespace tandem::compiler {
namespace {

namespace tok = clang::tok;

// Every token counts each time that it is read, a long one for more. So does every macro and every include.
constexpr uint64_t max_tokens = 1 << 24;
constexpr uint64_t letters_per_token = 8;
constexpr uint64_t tokens_per_include = 256;
// What one macro could make of its arguments in a single step, during which nothing is counted.
constexpr uint64_t max_substituted_tokens = 1 << 26;

// These bound the recursion of the stages after parsing, as does the share of the stack left to the parser.
constexpr uint64_t max_operators = 1 << 15;
constexpr uint64_t max_definitions = 1 << 16;
constexpr uint64_t max_types = session_stack_bytes >> 14;
constexpr size_t max_parser_stack_bytes = session_stack_bytes / 16;

class Watcher final : public clang::PPCallbacks {
 public:
  explicit Watcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void see(const clang::Token& token) {
    if (token.isAnnotation()) return;
    place_ = token.getLocation();
    charge(1 + token.getLength() / letters_per_token);
    if (stack_start_ - static_cast<const char*>(__builtin_frame_address(0)) >
        ptrdiff_t{max_parser_stack_bytes})
      refuse("statements, expressions or macros are nested too deeply");
    // The preprocessor counts only what reaches the parser.
    if (std::exchange(parsed_tokens_, preprocessor_.getTokenCount()) == preprocessor_.getTokenCount()) return;
    tokens_before_expansion_ = tokens_;
    most_uses_ = 0;
    follow_expression(token);
    count_definitions(token);
  }

 private:
  // Between a pair of brackets, since the last semicolon or item of a list.
  struct Level {
    bool is_braced = true;
    bool is_list = false;  // of initial values or of enumerators
    uint64_t operators = 0;
    uint64_t deepest_inner = 0;
  };

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                    const clang::MacroArgs* arguments) override {
    place_ = name.getLocation();
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    if (arguments) {
      llvm::SmallDenseMap<const clang::IdentifierInfo*, uint64_t, 16> uses;
      for (const clang::IdentifierInfo* parameter : macro.params()) uses[parameter] = 0;
      for (const clang::Token& token : macro.tokens()) {
        const auto found = uses.find(token.getIdentifierInfo());
        if (found != uses.end()) most_uses_ = std::max(most_uses_, ++found->second);
      }
    }
    charge(1);
  }

  void LexedFileChanged(clang::FileID, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile) charge(tokens_per_include);
  }

  void charge(uint64_t tokens) {
    tokens_ += tokens;
    if (tokens_ > max_tokens || (tokens_ - tokens_before_expansion_) * most_uses_ > max_substituted_tokens)
      refuse("with its macros and includes expanded, the source has more than 16 million tokens");
  }

  // The parser reads a + b + c + ... in a loop, but the tree that it builds is as deep as the sum is long.
  void follow_expression(const clang::Token& token) {
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      const bool is_braced = token.is(tok::l_brace);
      const bool is_list = is_braced && (previous_ == tok::equal || levels_.back().is_list ||
                                         previous_ == tok::kw_enum || before_previous_ == tok::kw_enum);
      levels_.push_back({.is_braced = is_braced, .is_list = is_list});
      return;
    }
    bool ends_statement = token.is(tok::semi);
    if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && levels_.size() > 1) {
      const Level inner = levels_.pop_back_val();
      levels_.back().deepest_inner =
          std::max(levels_.back().deepest_inner, inner.operators + inner.deepest_inner);
      ends_statement = inner.is_braced && levels_.back().is_braced;
    }
    Level& level = levels_.back();
    if (ends_statement || (level.is_list && token.is(tok::comma))) level.operators = level.deepest_inner = 0;
    if (!token.isLiteral() && token.isNot(tok::identifier) &&
        ++level.operators + level.deepest_inner > max_operators)
      refuse("an expression has more than 32768 operators in a chain");
  }

  // Each may build on the last.
  void count_definitions(const clang::Token& token) {
    const auto is_tag = [](tok::TokenKind kind) { return kind == tok::kw_struct || kind == tok::kw_union; };
    const bool is_struct = token.is(tok::l_brace) && (is_tag(previous_) || is_tag(before_previous_));
    if ((is_struct || token.is(tok::kw_typedef)) && ++types_ > max_types)
      refuse("the source defines more than " + std::to_string(max_types) + " types");
    if (token.is(tok::l_brace) && levels_.size() == 2 && ++definitions_ > max_definitions)
      refuse("the source defines more than 65536 functions and tables");
    before_previous_ = std::exchange(previous_, token.getKind());
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(place_));
    if (place.isInvalid()) abandon(reason);
    llvm::StringRef file = place.getFilename();
    file.consume_front(program_folder);
    abandon(file.str() + ":" + std::to_string(place.getLine()) + ": " + reason);
  }

  clang::Preprocessor& preprocessor_;
  const char* stack_start_ = static_cast<const char*>(__builtin_frame_address(0));
  clang::SourceLocation place_;
  uint64_t tokens_ = 0;
  uint64_t tokens_before_expansion_ = 0;
  uint64_t most_uses_ = 0;  // of one parameter, among the macros of the expansion under way
  unsigned parsed_tokens_ = 0;
  llvm::SmallVector<Level> levels_{Level{}};
  uint64_t definitions_ = 0;
  uint64_t types_ = 0;
  tok::TokenKind previous_ = tok::unknown;
  tok::TokenKind before_previous_ = tok::unknown;
};

}  // namespace

void enforce_limits(clang::Preprocessor& preprocessor) {
  auto watcher = std::make_unique<Watcher>(preprocessor);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher([watcher = watcher.get()](const clang::Token& token) { watcher->see(token); });
  preprocessor.addPPCallbacks(std::move(watcher));
}

}  // namespace tandem::compiler
