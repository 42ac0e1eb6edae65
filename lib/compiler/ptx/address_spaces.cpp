#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <stdexcept>

#include "compiler/ir/program.hpp"
#include "compiler/ptx/steps.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

static_assert(unsigned{global_space} == NVPTXAS::ADDRESS_SPACE_GLOBAL &&
              unsigned{local_space} == NVPTXAS::ADDRESS_SPACE_SHARED);

class Remapper final : ValueMapTypeRemapper, ValueMaterializer {
 public:
  explicit Remapper(llvm::Module& module) : module_(module) {}

  void run() {
    const SmallVector<GlobalVariable*> variables(make_pointer_range(module_.globals()));
    const SmallVector<Function*> functions(make_pointer_range(module_));
    SmallVector<GlobalVariable*> moved_variables;
    SmallVector<Function*> moved_functions;
    for (GlobalVariable* variable : variables) moved_variables.push_back(declare_again(*variable));
    for (Function* function : functions) moved_functions.push_back(move(*function));
    for (auto [variable, moved] : zip(variables, moved_variables)) {
      if (variable->hasInitializer()) moved->setInitializer(map(variable->getInitializer()));
    }
    for (Function* function : moved_functions) remap_body(*function);

    for (GlobalVariable* variable : variables) variable->dropAllReferences();
    for (GlobalValue* old : concat<GlobalValue*>(variables, functions)) {
      old->removeDeadConstantUsers();
      old->eraseFromParent();
    }
    for (Function* function : moved_functions) settle_name(*function);
  }

 private:
  Type* remapType(Type* type) override {
    if (type->isPointerTy()) {
      const unsigned space = type->getPointerAddressSpace();
      return space == global_space || space == local_space ? type : PointerType::get(type->getContext(), 0);
    }
    SmallVector<Type*> parts;
    for (Type* part : type->subtypes()) parts.push_back(remapType(part));
    if (equal(parts, type->subtypes())) return type;
    if (type->isVectorTy()) return type->getWithNewType(parts[0]);
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    if (const auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), false);
  }

  // A cast may now lead nowhere, or not keep null.
  Value* materialize(Value* value) override {
    const auto* cast = dyn_cast<ConstantExpr>(value);
    if (!cast || cast->getOpcode() != Instruction::AddrSpaceCast) return nullptr;
    Constant* pointer = map(cast->getOperand(0));
    Type* type = remapType(cast->getType());
    return pointer->isNullValue() ? Constant::getNullValue(type)
                                  : ConstantExpr::getPointerBitCastOrAddrSpaceCast(pointer, type);
  }

  Constant* map(Constant* constant) {
    return MapValue(constant, values_, RF_IgnoreMissingLocals, this, this);
  }

  GlobalVariable* declare_again(GlobalVariable& variable) {
    auto* moved = new GlobalVariable(module_, remapType(variable.getValueType()), variable.isConstant(),
                                     variable.getLinkage(), nullptr, "", nullptr, GlobalValue::NotThreadLocal,
                                     variable.getAddressSpace() == local_space ? local_space : global_space);
    moved->setAlignment(variable.getAlign());
    moved->setName(ptx_symbol((variable.hasLocalLinkage() ? "own." : "") + variable.getName().str() + "_"));
    values_[&variable] = ConstantExpr::getPointerBitCastOrAddrSpaceCast(moved, remapType(variable.getType()));
    return moved;
  }

  Function* move(Function& function) {
    Function* moved = Function::Create(cast<FunctionType>(remapType(function.getFunctionType())),
                                       function.getLinkage(), "", module_);
    moved->copyAttributesFrom(&function);
    moved->takeName(&function);
    moved->updateAfterNameChange();
    moved->splice(moved->end(), &function);
    for (auto [before, after] : zip(function.args(), moved->args())) values_[&before] = &after;
    values_[&function] = moved;
    return moved;
  }

  void remap_body(Function& function) {
    for (Instruction& instruction : instructions(function))
      RemapInstruction(&instruction, values_, RF_IgnoreMissingLocals, this, this);
    SmallVector<AddrSpaceCastInst*> casts;
    for (Instruction& instruction : instructions(function))
      if (auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction)) casts.push_back(cast);
    for (AddrSpaceCastInst* cast : casts) {
      IRBuilder<> builder(cast);
      cast->replaceAllUsesWith(converted(builder, cast->getPointerOperand(), cast->getType()));
      cast->eraseFromParent();
    }
  }

  // Local memory has a window among the generic addresses, where null would not stay null.
  static Value* converted(IRBuilder<>& builder, Value* pointer, Type* type) {
    Type* from = pointer->getType();
    if (from == type) return pointer;
    Value* result = builder.CreateAddrSpaceCast(
        builder.CreateAddrSpaceCast(pointer, type->getWithNewType(builder.getPtrTy())), type);
    const bool is_local =
        is_contained({from->getPointerAddressSpace(), type->getPointerAddressSpace()}, local_space);
    if (!is_local || isa<GlobalVariable>(getUnderlyingObject(pointer, 0))) return result;
    return builder.CreateSelect(builder.CreateIsNull(pointer), Constant::getNullValue(type), result);
  }

  // An intrinsic's name spells its types.
  static void settle_name(Function& function) {
    if (function.isDeclaration() && function.use_empty()) return function.eraseFromParent();
    if (function.hasLocalLinkage()) function.setName(ptx_symbol("own." + function.getName().str()));
    if (!function.isIntrinsic()) return;
    if (const std::optional<Function*> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
      function.replaceAllUsesWith(*renamed);
      function.eraseFromParent();
    }
  }

  llvm::Module& module_;
  ValueToValueMapTy values_;
};

}  // namespace

void use_ptx_address_spaces(llvm::Module& module) { Remapper(module).run(); }

void replace_in_functions(GlobalVariable& variable, function_ref<Value*(IRBuilder<>&)> address) {
  convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  SmallDenseMap<Function*, Value*> addresses;
  for (Use* use : SmallVector<Use*>(make_pointer_range(variable.uses()))) {
    auto* user = dyn_cast<Instruction>(use->getUser());
    if (!user) {
      throw std::runtime_error(
          "on the GPU, a table of constants cannot point to a variable in global memory, "
          "nor any table to one that is aligned to more than 256 bytes");
    }
    Value*& known = addresses[user->getFunction()];
    IRBuilder<> builder(&user->getFunction()->front().front());
    if (!known) known = address(builder);
    use->set(known);
  }
}

std::vector<std::string> import_variables(llvm::Module& module) {
  for (const Function& function : module) {
    if (function.isDeclaration() && !function.isIntrinsic())
      throw std::runtime_error("the GPU lacks the function " + function.getName().str());
  }

  SmallVector<GlobalVariable*> imported;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != global_space || !variable.isDeclarationForLinker()) continue;
    variable.setInitializer(nullptr);
    imported.push_back(&variable);
  }
  if (imported.empty()) return {};

  Type* pointer = PointerType::get(module.getContext(), global_space);
  Type* type = ArrayType::get(pointer, imported.size());
  auto* addresses = new GlobalVariable(
      module, type, false, GlobalValue::ExternalLinkage, Constant::getNullValue(type), ptx::addresses_symbol,
      nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_CONST, /*isExternallyInitialized=*/true);
  std::vector<std::string> symbols;
  for (GlobalVariable* variable : imported) {
    replace_in_functions(*variable, [&](IRBuilder<>& builder) {
      return builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, addresses, symbols.size()));
    });
    symbols.push_back(variable->getName().str());
    variable->eraseFromParent();
  }
  return symbols;
}

}  // namespace tandem::compiler::gpu
