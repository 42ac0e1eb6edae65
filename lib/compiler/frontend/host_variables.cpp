#include "compiler/frontend/host_variables.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "binary/host_variable.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {

void describe_variables_to_host(llvm::Module& data) {
  const DataLayout& layout = data.getDataLayout();
  IntegerType* word = layout.getIntPtrType(data.getContext());
  for (GlobalVariable* variable : SmallVector<GlobalVariable*>(make_pointer_range(data.globals()))) {
    StringRef name = variable->getName();
    if (variable->isConstant() || !name.consume_front("tandem.variable.")) continue;
    size_t access = HostVariable::read_write;
    if (const StringRef given = variable->getAttribute(host_access_attribute).getValueAsString();
        !given.empty()) {
      access = given.front() - '0';
      name = given.drop_front();
    }
    Constant* fields = ConstantStruct::getAnon(
        {variable, ConstantInt::get(word, layout.getTypeAllocSize(variable->getValueType())),
         ConstantInt::get(word, access)});
    data.insertGlobalVariable(new GlobalVariable(fields->getType(), false, GlobalValue::ExternalLinkage,
                                                 fields, host_variable_prefix + name));
  }
}

}  // namespace tandem::compiler
