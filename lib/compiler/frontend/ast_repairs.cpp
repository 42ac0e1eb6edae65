#include "compiler/frontend/ast_repairs.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace tandem::compiler {
namespace {

// C's `inline` lets Clang leave out a body that it does not expect to inline.
void keep_inline_body(clang::FunctionDecl& function) {
  if (!function.isInlined()) return;
  function.dropAttr<clang::NoInlineAttr>();
  if (function.hasAttr<clang::DeviceKernelAttr>()) function.setInlineSpecified(false);
}

bool is_list_of_zeros(const clang::Expr& initialiser, const clang::ASTContext& context) {
  const auto* failed = llvm::dyn_cast<clang::RecoveryExpr>(&initialiser);
  if (!failed || failed->subExpressions().size() != 1) return false;
  const auto* list = llvm::dyn_cast<clang::InitListExpr>(failed->subExpressions().front());
  return list && llvm::all_of(list->inits(), [&](const clang::Expr* item) {
           const auto value = item ? item->getIntegerConstantExpr(context) : std::nullopt;
           return value && value->isZero();
         });
}

// Clang rejects `event_t events[2] = {0}` without a word, and goes on to generate code for it.
void repair_initialiser(clang::VarDecl& variable) {
  clang::ASTContext& context = variable.getASTContext();
  const clang::Expr* initialiser = variable.getInit();
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  if (!initialiser || !initialiser->containsErrors() || diagnostics.hasErrorOccurred()) return;
  if (variable.getType()->isConstantArrayType() && is_list_of_zeros(*initialiser, context)) {
    variable.setInit(new (context) clang::ImplicitValueInitExpr(variable.getType()));
    return;
  }
  diagnostics.Report(
      initialiser->getBeginLoc(),
      diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                  "this initializer is not supported: assign the elements one by one"));
}

void repair_initialisers(clang::Stmt* statement) {
  if (!statement || llvm::isa<clang::Expr>(statement)) return;
  if (auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
    for (clang::Decl* each : declarations->decls()) {
      if (auto* variable = llvm::dyn_cast<clang::VarDecl>(each)) repair_initialiser(*variable);
    }
    return;
  }
  for (clang::Stmt* child : statement->children()) repair_initialisers(child);
}

// Clang keeps a label even where nothing reaches it, which shows how far `for (;;) { ...; break; }` extends.
template <typename Loop>
void mark_end(Loop& loop, clang::FunctionDecl& function) {
  clang::ASTContext& context = function.getASTContext();
  const clang::SourceLocation end = loop.getEndLoc();
  auto* label = clang::LabelDecl::Create(context, &function, end, &context.Idents.get("loop.end"));
  label->setStmt(new (context) clang::LabelStmt(end, label, new (context) clang::NullStmt(end)));
  loop.setBody(clang::CompoundStmt::Create(context, {loop.getBody(), label->getStmt()}, {},
                                           loop.getBody()->getBeginLoc(), end));
}

// Only `continue` can be a loop's last way back and yet stand before its end.
void mark_loop_ends(clang::FunctionDecl& function) {
  llvm::SmallPtrSet<clang::Stmt*, 4> continued;
  llvm::SmallVector<std::pair<clang::Stmt*, clang::Stmt*>> pending{{function.getBody(), nullptr}};
  while (!pending.empty()) {
    auto [statement, loop] = pending.pop_back_val();
    if (llvm::isa<clang::ContinueStmt>(statement) && loop) continued.insert(loop);
    if (llvm::isa<clang::WhileStmt, clang::ForStmt, clang::DoStmt>(statement)) loop = statement;
    for (clang::Stmt* child : statement->children())
      if (child) pending.emplace_back(child, loop);
  }
  for (clang::Stmt* loop : continued) {
    if (auto* plain = llvm::dyn_cast<clang::WhileStmt>(loop)) mark_end(*plain, function);
    if (auto* counted = llvm::dyn_cast<clang::ForStmt>(loop); counted && !counted->getInc())
      mark_end(*counted, function);
  }
}

// Clang takes the zero in `queue == 0` for a null pointer, and then crashes.
void repair_null_queues(clang::Stmt* body) {
  llvm::SmallVector<clang::Stmt*> pending{body};
  while (!pending.empty()) {
    clang::Stmt* statement = pending.pop_back_val();
    if (!statement) continue;
    if (auto* cast = llvm::dyn_cast<clang::CastExpr>(statement);
        cast && cast->getCastKind() == clang::CK_NullToPointer && cast->getType()->isQueueT())
      cast->setCastKind(clang::CK_ZeroToOCLOpaqueType);
    if (auto* block = llvm::dyn_cast<clang::BlockExpr>(statement)) pending.push_back(block->getBody());
    llvm::append_range(pending, statement->children());
  }
}

void repair(clang::Decl& declaration) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(declaration)) {
    for (clang::Decl* member : llvm::cast<clang::DeclContext>(&declaration)->decls()) repair(*member);
  }
  auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (!function || !function->doesThisDeclarationHaveABody()) return;
  const clang::LangOptions& language = function->getLangOpts();
  if (language.getOpenCLCompatibleVersion() >= 200) repair_null_queues(function->getBody());
  if (language.CPlusPlus) return;
  keep_inline_body(*function);
  repair_initialisers(function->getBody());
  mark_loop_ends(*function);
}

class Repairer final : public clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) repair(*declaration);
    return true;
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_ast_repairer() { return std::make_unique<Repairer>(); }

}  // namespace tandem::compiler
