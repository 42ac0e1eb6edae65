#include "compiler/frontend/extension_builtins.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace tandem::compiler {
namespace {

using clang::QualType;
using llvm::StringRef;
using Types = std::vector<QualType>;

// The overloads of one name. Each is its result's type, and then its parameters'.
class Overloads {
 public:
  explicit Overloads(clang::Sema& sema) : sema_(sema), types_(sema.Context) {}

  std::vector<Types> of(StringRef name) {
    if (name.consume_front("work_group_")) {
      if (has("cl_khr_work_group_uniform_arithmetic")) add_work_group(name);
    } else if (name.consume_front("intel_sub_group_")) {
      if (has("cl_intel_subgroups")) add_sub_group(name);
    } else if (name.consume_front("intel_convert_") && has("cl_intel_bfloat16_conversions")) {
      add_conversion(name);
    }
    return std::move(all_);
  }

 private:
  static constexpr unsigned widths[] = {1, 2, 3, 4, 8, 16};

  static std::string suffix(unsigned width) { return width == 1 ? "" : std::to_string(width); }
  static bool take_arithmetic_form(StringRef& name) {
    return name.consume_front("reduce_") || name.consume_front("scan_inclusive_") ||
           name.consume_front("scan_exclusive_");
  }

  bool has(StringRef extension) const { return sema_.getPreprocessor().isMacroDefined(extension); }
  QualType vector(QualType element, unsigned width) const {
    return width == 1 ? element : types_.getExtVectorType(element, width);
  }
  Types narrow() const {
    return {types_.CharTy, types_.UnsignedCharTy, types_.ShortTy, types_.UnsignedShortTy};
  }
  Types wide() const { return {types_.IntTy, types_.UnsignedIntTy, types_.LongTy, types_.UnsignedLongTy}; }
  Types reals() const { return {types_.HalfTy, types_.FloatTy, types_.DoubleTy}; }

  void add_unary(const Types& types) {
    for (const QualType type : types) all_.push_back({type, type});
  }

  void add_work_group(StringRef name) {
    if (!take_arithmetic_form(name)) return;
    const bool is_logical = name.consume_front("logical_");
    const bool is_bitwise = name == "and" || name == "or" || name == "xor";
    if (is_bitwise) add_unary(is_logical ? Types{types_.IntTy} : wide());
    if (is_logical || name != "mul") return;
    add_unary(wide());
    add_unary(reals());
  }

  void add_sub_group(StringRef name) {
    if (name.consume_front("block_read")) return add_block(name, false);
    if (name.consume_front("block_write")) return add_block(name, true);
    if (take_arithmetic_form(name)) {
      if (name == "add" || name == "min" || name == "max") add_unary(narrow());
      return;
    }
    const bool takes_two = name == "shuffle_down" || name == "shuffle_up";
    if (!takes_two && name != "shuffle" && name != "shuffle_xor" && name != "broadcast") return;
    for (const Types& elements : {narrow(), wide(), reals()}) {
      for (const QualType element : elements) {
        for (const unsigned width : widths) {
          all_.emplace_back(takes_two ? 3 : 2, vector(element, width)).push_back(types_.UnsignedIntTy);
        }
      }
    }
  }

  void add_block(StringRef name, bool writes) {
    const QualType element = name.consume_front("_uc")   ? types_.UnsignedCharTy
                             : name.consume_front("_us") ? types_.UnsignedShortTy
                             : name.consume_front("_ul") ? types_.UnsignedLongTy
                                                         : types_.UnsignedIntTy;
    if (element == types_.UnsignedIntTy) name.consume_front("_ui");
    const unsigned* width =
        llvm::find_if(widths, [&](unsigned each) { return each != 3 && name == suffix(each); });
    if (width == std::end(widths)) return;
    const auto add = [&](Types overload) {
      overload.insert(overload.begin(), writes ? types_.VoidTy : vector(element, *width));
      if (writes) overload.push_back(vector(element, *width));
      all_.push_back(std::move(overload));
    };
    for (const clang::LangAS space : {clang::LangAS::opencl_global, clang::LangAS::opencl_local})
      add({types_.getPointerType(
          types_.getAddrSpaceQualType(writes ? element : element.withConst(), space))});
    for (const QualType image :
         {writes ? types_.OCLImage2dWOTy : types_.OCLImage2dROTy, types_.OCLImage2dRWTy})
      add({image, vector(types_.IntTy, 2)});
  }

  void add_conversion(StringRef name) {
    for (const unsigned width : widths) {
      const QualType bits = vector(types_.UnsignedShortTy, width);
      const QualType real = vector(types_.FloatTy, width);
      if (name == "bfloat16" + suffix(width) + "_as_ushort" + suffix(width)) all_.push_back({bits, real});
      if (name == "as_bfloat16" + suffix(width) + "_float" + suffix(width)) all_.push_back({real, bits});
    }
  }

  clang::Sema& sema_;
  clang::ASTContext& types_;
  std::vector<Types> all_;
};

// Clang asks it about names that it cannot find.
class Source final : public clang::ExternalSemaSource {
 public:
  explicit Source(clang::Sema& sema) : sema_(sema) {}

  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (!name || result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    for (const Types& overload : Overloads(sema_).of(name->getName()))
      result.addDecl(declare(result, overload));
    result.resolveKind();
    return !result.empty();
  }

 private:
  clang::FunctionDecl* declare(const clang::LookupResult& wanted, llvm::ArrayRef<QualType> overload) const {
    clang::ASTContext& context = sema_.Context;
    const clang::FunctionProtoType::ExtProtoInfo convention(context.getTargetInfo().getDefaultCallingConv());
    const clang::SourceLocation place = wanted.getNameLoc();
    auto* function = clang::FunctionDecl::Create(
        context, context.getTranslationUnitDecl(), place, place, wanted.getLookupName(),
        context.getFunctionType(overload.front(), overload.drop_front(), convention), nullptr,
        clang::SC_Extern);
    llvm::SmallVector<clang::ParmVarDecl*> parameters;
    for (const QualType type : overload.drop_front()) {
      auto* parameter = clang::ParmVarDecl::Create(context, function, {}, {}, nullptr, type, nullptr,
                                                   clang::SC_None, nullptr);
      parameter->setScopeInfo(0, parameters.size());
      parameters.push_back(parameter);
    }
    function->setParams(parameters);
    function->setImplicit();
    function->addAttr(clang::ConvergentAttr::CreateImplicit(context));
    if (!context.getLangOpts().CPlusPlus) function->addAttr(clang::OverloadableAttr::CreateImplicit(context));
    return function;
  }

  clang::Sema& sema_;
};

// Clang warns of a pragma for an extension that it does not know, or not in this version of the language.
class PragmaAccepter final : public clang::PPCallbacks {
 public:
  explicit PragmaAccepter(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void PragmaOpenCLExtension(clang::SourceLocation start, const clang::IdentifierInfo* name,
                             clang::SourceLocation end, unsigned /*state*/) override {
    if (!name->getName().starts_with("cl_") || !name->hasMacroDefinition() || !start.isFileID()) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.pushMappings(start);
    for (const unsigned id :
         {clang::diag::warn_pragma_unknown_extension, clang::diag::warn_pragma_unsupported_extension})
      diagnostics.setSeverity(id, clang::diag::Severity::Ignored, start);
    diagnostics.popMappings(end);
  }

 private:
  clang::Preprocessor& preprocessor_;
};

class Declarer final : public clang::SemaConsumer {
  void InitializeSema(clang::Sema& sema) override {
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<Source>(sema));
    sema.getPreprocessor().addPPCallbacks(std::make_unique<PragmaAccepter>(sema.getPreprocessor()));
  }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_extension_declarer() { return std::make_unique<Declarer>(); }

}  // namespace tandem::compiler
