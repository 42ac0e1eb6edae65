#include "compiler/frontend/limits.hpp"

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/source_files.hpp"
#include "compiler/room.hpp"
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
constexpr uint64_t max_pragma_tokens = 1 << 13;  // the parser reads them out of our sight
constexpr size_t max_parser_stack_bytes = session_stack_bytes / 16;

// Clang is stopped while it can still clean up after itself.
constexpr uint64_t tokens_between_memory_checks = 1 << 16;
constexpr uint64_t least_room = uint64_t{32} << 20;
// What a token may cost at once, when a table of them all grows.
constexpr uint64_t room_per_token = 2 * sizeof(clang::Token);

class Watcher final : public clang::PPCallbacks {
 public:
  explicit Watcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void see(clang::Token& token) {
    if (token.isAnnotation()) return;
    // The preprocessor counts only what reaches the parser.
    const unsigned count = preprocessor_.getTokenCount();
    const bool is_parsed = std::exchange(parsed_tokens_, count) != count;
    if (has_stopped_) return spoil(token, is_parsed);
    place_ = token.getLocation();
    charge(1 + token.getLength() / letters_per_token);
    if (is_too_deep(
            std::max<ptrdiff_t>(stack_start_ - static_cast<const char*>(__builtin_frame_address(0)), 0),
            max_parser_stack_bytes))
      refuse("statements, expressions or macros are nested too deeply");
    if (is_parsed || token.is(tok::eod)) pragma_tokens_.reset();
    if (pragma_tokens_ && is_too_deep(++*pragma_tokens_, max_pragma_tokens))
      refuse("a pragma has more than 8192 tokens");
    if (!is_parsed) return;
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

  void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override { pragma_tokens_ = 0; }
  void PragmaMark(clang::SourceLocation, llvm::StringRef) override { pragma_tokens_.reset(); }

  void LexedFileChanged(clang::FileID, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    if (has_stopped_) return end_file();
    if (reason == LexedFileChangeReason::EnterFile) charge(tokens_per_include);
  }

  void charge(uint64_t tokens) {
    tokens_ += tokens;
    if (tokens_ > max_tokens || (tokens_ - tokens_before_expansion_) * most_uses_ > max_substituted_tokens)
      refuse("with its macros and includes expanded, the source has more than 16 million tokens");
    if (tokens_ < next_memory_check_) return;
    next_memory_check_ = tokens_ + tokens_between_memory_checks;
    if (room_left() < least_room + room_per_token * (tokens_ - tokens_before_expansion_)) give_up();
  }

  // A session with a part of the usual stack has room for that part of each limit.
  bool is_too_deep(uint64_t amount, uint64_t limit) {
    if (amount <= limit && amount * stack_divisor_ > limit) give_up();
    return amount > limit;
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
        is_too_deep(++level.operators + level.deepest_inner, max_operators))
      refuse("an expression has more than 32768 operators in a chain");
  }

  // Each may build on the last.
  void count_definitions(const clang::Token& token) {
    const auto is_tag = [](tok::TokenKind kind) { return kind == tok::kw_struct || kind == tok::kw_union; };
    const bool is_struct = token.is(tok::l_brace) && (is_tag(previous_) || is_tag(before_previous_));
    if ((is_struct || token.is(tok::kw_typedef)) && is_too_deep(++types_, max_types))
      refuse("the source defines more than " + std::to_string(max_types) + " types");
    if (token.is(tok::l_brace) && levels_.size() == 2 && is_too_deep(++definitions_, max_definitions))
      refuse("the source defines more than 65536 functions and tables");
    before_previous_ = std::exchange(previous_, token.getKind());
  }

  void refuse(const std::string& reason) {
    if (has_stopped_) return;
    std::string& errors = current_session().errors;
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (const clang::PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(place_));
        place.isValid()) {
      llvm::StringRef file = place.getFilename();
      file.consume_front(program_folder);
      errors += file.str() + ":" + std::to_string(place.getLine()) + ": ";
    }
    errors += reason;
    stop();
  }

  void give_up() {
    if (has_stopped_) return;
    note_lack_of_memory();
    stop();
  }

  // Clang has no way to stop in the midst of a macro, and a jump out of it would lose all its memory. So its
  // input runs dry: macros stand for nothing that expands, files end, and tokens under way are spoilt.
  void stop() {
    has_stopped_ = true;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "stopped"));
    for (const auto& entry : preprocessor_.macros()) {
      const clang::MacroInfo* macro = preprocessor_.getMacroInfo(entry.first);
      if (!macro) continue;
      for (const clang::Token& token : macro->tokens()) {
        if (token.getIdentifierInfo() || token.isOneOf(tok::hash, tok::hashat, tok::hashhash))
          blank(const_cast<clang::Token&>(token), tok::unknown);
      }
    }
    end_file();
  }

  void end_file() {
    if (auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentFileLexer()))
      lexer->seek(lexer->getBuffer().size(), false);
  }

  // The parser sees the end. A directive or a macro's argument loses the rest of its tokens, but a bracket
  // keeps its place, since Clang may have looked ahead at it.
  void spoil(clang::Token& token, bool is_parsed) {
    const auto is_end = [&] { return token.isOneOf(tok::eof, tok::eod); };
    if (is_end() || is_skipping_) return;
    if (is_parsed || token.is(tok::l_paren)) return blank(token, is_parsed ? tok::eof : tok::unknown);
    is_skipping_ = true;
    while (!is_end()) preprocessor_.LexUnexpandedToken(token);
    is_skipping_ = false;
  }

  static void blank(clang::Token& token, tok::TokenKind kind) {
    token.setKind(kind);
    token.setIdentifierInfo(nullptr);
  }

  clang::Preprocessor& preprocessor_;
  const char* stack_start_ = static_cast<const char*>(__builtin_frame_address(0));
  const uint64_t stack_divisor_ = session_stack_bytes / current_session().stack_bytes;
  bool has_stopped_ = false;
  bool is_skipping_ = false;
  std::optional<uint64_t> pragma_tokens_;  // while one is read
  clang::SourceLocation place_;
  uint64_t next_memory_check_ = tokens_between_memory_checks;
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
  // The token is the very one that the preprocessor is about to return.
  preprocessor.setTokenWatcher([watcher = watcher.get()](const clang::Token& token) {
    watcher->see(const_cast<clang::Token&>(token));
  });
  preprocessor.addPPCallbacks(std::move(watcher));
}

}  // namespace tandem::compiler
