#include "compiler/frontend/ast_repairs.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>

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

class Repairer final : public clang::ASTConsumer {
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (!function || !function->doesThisDeclarationHaveABody()) continue;
      keep_inline_body(*function);
      repair_initialisers(function->getBody());
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_ast_repairer() { return std::make_unique<Repairer>(); }

}  // namespace tandem::compiler
