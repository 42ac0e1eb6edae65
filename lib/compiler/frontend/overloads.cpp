#include "compiler/frontend/overloads.hpp"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace tandem::compiler {
namespace {

// A plain `float clamp(float, float, float)` takes any numbers, as in C. Beside the builtins, clamp(x, 0, 1)
// would be ambiguous.
bool replaces_builtins(const clang::FunctionDecl& function) {
  return !function.hasAttr<clang::OverloadableAttr>() && !function.hasAttr<clang::DeviceKernelAttr>() &&
         llvm::all_of(function.parameters(), [](const clang::ParmVarDecl* parameter) {
           return parameter->getType()->isArithmeticType();
         });
}

bool take_the_same(const clang::FunctionDecl& a, const clang::FunctionDecl& b) {
  return llvm::equal(a.parameters(), b.parameters(),
                     [&](const clang::ParmVarDecl* x, const clang::ParmVarDecl* y) {
                       return a.getASTContext().hasSameUnqualifiedType(x->getType(), y->getType());
                     });
}

// The builtins are in scope only from a function's declarator to its end, so that they clash with no
// declaration.
class Revealer final : public clang::SemaConsumer, clang::ASTMutationListener {
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  clang::ASTMutationListener* GetASTMutationListener() override { return this; }

  void AddedVisibleDecl(const clang::DeclContext* context, const clang::Decl* declaration) override {
    const auto* own = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (!own || own->isImplicit() || !context->isTranslationUnit()) return;
    hide();
    if (!replaces_builtins(*own) && names_.insert(own->getIdentifier()).second) look_up(*own);
    llvm::erase_if(builtins_, [&](const clang::FunctionDecl* builtin) {
      return builtin->getIdentifier() == own->getIdentifier() && take_the_same(*builtin, *own);
    });
    for (clang::FunctionDecl* builtin : builtins_) {
      sema_->TUScope->AddDecl(builtin);
      sema_->IdResolver.AddDecl(builtin);
    }
    are_shown_ = true;
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef) override {
    hide();
    return true;
  }

  void look_up(const clang::FunctionDecl& own) {
    if (own.getIdentifier()->getName().starts_with("__")) return;
    clang::LookupResult found(*sema_, own.getDeclName(), own.getLocation(), clang::Sema::LookupOrdinaryName);
    found.suppressDiagnostics();
    sema_->LookupBuiltin(found);
    for (clang::NamedDecl* each : found)
      if (each->hasAttr<clang::OverloadableAttr>())
        builtins_.push_back(llvm::cast<clang::FunctionDecl>(each));
  }

  void hide() {
    if (!std::exchange(are_shown_, false)) return;
    for (clang::FunctionDecl* builtin : llvm::reverse(builtins_)) {
      sema_->TUScope->RemoveDecl(builtin);
      sema_->IdResolver.RemoveDecl(builtin);
    }
  }

  clang::Sema* sema_ = nullptr;
  llvm::SmallPtrSet<const clang::IdentifierInfo*, 16> names_;
  std::vector<clang::FunctionDecl*> builtins_;
  bool are_shown_ = false;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_builtin_revealer() { return std::make_unique<Revealer>(); }

}  // namespace tandem::compiler
