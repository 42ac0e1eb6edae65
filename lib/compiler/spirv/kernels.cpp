#include "compiler/spirv/kernels.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

std::string plain_name(const Reader& reader, const Type& type) {
  if (type.is(spv::OpTypeImage)) return image_name(type.in_register) + "_t";
  if (type.is(spv::OpTypeSampler)) return "sampler_t";
  if (type.is(spv::OpTypeQueue)) return "queue_t";
  if (type.is(spv::OpTypeBool)) return "bool";
  if (type.is(spv::OpTypeInt) || type.is(spv::OpTypeFloat) || type.is(spv::OpTypeVector))
    return number_name(type.in_memory, true);
  llvm::StringRef name = reader.annotations.about(type.declaration.result).name;
  if (name.consume_front("struct.") || name.consume_front("class.")) return "struct " + name.str();
  return name.empty() ? "void" : name.str();
}

// Translators keep what SPIR-V cannot say about the arguments in a string: "kernel_arg_type.add.uint*,int,".
std::vector<std::string> recorded(const Reader& reader, const std::string& topic, const EntryPoint& entry) {
  std::vector<std::string> items(1);
  int nesting = 0;
  for (const char letter :
       reader.annotations.text_after(topic + "." + std::string(entry.name) + ".").value_or("")) {
    nesting += (letter == '<' || letter == '(') - (letter == '>' || letter == ')');
    if (letter == ',' && nesting == 0) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  items.pop_back();
  return items;
}

struct Description {
  std::string name;
  std::string type;
  std::string qualifiers;
  std::string access = "none";
};

Description describe_parameter(const Reader& reader, const Instruction& parameter) {
  const Type& type = reader.type(parameter.type);
  const Notes& notes = reader.annotations.about(parameter.result);
  const bool is_pointer = type.is(spv::OpTypePointer);
  Description description{std::string(notes.name),
                          plain_name(reader, is_pointer ? reader.pointee(type) : type)};
  if (is_pointer && !notes.is_by_value) {
    description.type += "*";
    if (notes.is_never_written || type.in_register->getPointerAddressSpace() == compiler::constant_space)
      description.qualifiers += "const ";
    if (notes.is_restrict) description.qualifiers += "restrict ";
    if (notes.is_volatile) description.qualifiers += "volatile ";
  }
  if (type.is(spv::OpTypePipe)) description.access = type.declaration.word(0) ? "write_only" : "read_only";
  if (type.is(spv::OpTypeQueue)) description.access = "read_write";
  if (type.is(spv::OpTypeImage)) {
    constexpr const char* accesses[] = {"read_only", "write_only", "read_write"};
    description.access = accesses[llvm::cast<llvm::TargetExtType>(type.in_register)->int_params().back()];
  }
  return description;
}

void describe_arguments(const Reader& reader, const EntryPoint& entry, const Function& function,
                        llvm::Function& kernel) {
  std::vector<Description> descriptions;
  descriptions.reserve(function.parameters.size());
  for (const Instruction& each : function.parameters)
    descriptions.push_back(describe_parameter(reader, each));
  const std::pair<const char*, std::string Description::*> topics[] = {
      {"kernel_arg_name", &Description::name},
      {"kernel_arg_type", &Description::type},
      {"kernel_arg_type_qual", &Description::qualifiers},
      {"kernel_arg_access_qual", &Description::access}};
  for (const auto& [topic, field] : topics) {
    // The access also tells what kind of argument it is.
    const std::vector<std::string> given =
        field == &Description::access ? std::vector<std::string>() : recorded(reader, topic, entry);
    std::vector<llvm::Metadata*> texts;
    for (const auto [index, description] : llvm::enumerate(descriptions)) {
      texts.push_back(llvm::MDString::get(
          reader.context, given.size() == descriptions.size() ? given[index] : description.*field));
    }
    kernel.setMetadata(topic, llvm::MDNode::get(reader.context, texts));
  }
}

void require_size(Reader& reader, const Instruction& mode, size_t count, const char* topic,
                  llvm::Function& kernel) {
  std::vector<llvm::Metadata*> numbers;
  for (size_t index = 2; index < 2 + count; ++index) {
    const uint64_t size =
        mode.word(1) == spv::ExecutionModeLocalSizeId ? reader.constant(mode.word(index)) : mode.word(index);
    require(size != 0 && size <= UINT32_MAX, "a required size is zero or too large");
    numbers.push_back(llvm::ConstantAsMetadata::get(reader.builder.getInt32(size)));
  }
  kernel.setMetadata(topic, llvm::MDNode::get(reader.context, numbers));
}

// The modes that are not named here are hints, or ask for what always holds.
void apply_mode(Reader& reader, const Instruction& mode, llvm::Function& kernel) {
  switch (mode.word(1)) {
    case spv::ExecutionModeLocalSize:
    case spv::ExecutionModeLocalSizeId: return require_size(reader, mode, 3, "reqd_work_group_size", kernel);
    case spv::ExecutionModeSubgroupSize:
      return require_size(reader, mode, 1, "intel_reqd_sub_group_size", kernel);
    case spv::ExecutionModeInitializer:
    case spv::ExecutionModeFinalizer:
      refuse("no device runs constructors or destructors of program-scope variables");
    case spv::ExecutionModeDenormFlushToZero:
    case spv::ExecutionModeRoundingModeRTZ:
    case spv::ExecutionModeRoundingModeRTPINTEL:
    case spv::ExecutionModeRoundingModeRTNINTEL:
      refuse("a kernel cannot choose its rounding or its denormals");
    default: return;
  }
}

// The host passes a Boolean as a byte, and an aggregate as Clang passes a struct.
llvm::Type* passed_as(Reader& reader, const Instruction& parameter) {
  const Type& type = reader.type(parameter.type);
  if (type.is_aggregate()) return reader.builder.getPtrTy();
  const bool is_private = type.in_register == reader.builder.getPtrTy();
  require(!is_private || reader.annotations.about(parameter.result).is_by_value,
          "a kernel cannot take an event, or a private pointer that is not ByVal");
  return type.memory_type();
}

llvm::Value* receive(Reader& reader, const Type& type, llvm::Argument& argument) {
  if (!type.is_aggregate()) return from_memory(reader.builder, &argument, type);
  argument.addAttr(llvm::Attribute::getWithByValType(reader.context, type.in_memory));
  argument.addAttr(llvm::Attribute::getWithAlignment(reader.context, type.alignment));
  return reader.builder.CreateAlignedLoad(type.in_memory, &argument, type.alignment);
}

}  // namespace

llvm::Function* make_kernel(Reader& reader, Lines& lines, const EntryPoint& entry, const Function& function) {
  const std::string name(entry.name);
  require(!name.empty() && !name.starts_with("llvm.") && !reader.module.getNamedValue(name),
          "the name is empty, reserved or already in use");
  require(function.ir->getReturnType()->isVoidTy(), "a kernel must return void");
  Builder& builder = reader.builder;
  std::vector<llvm::Type*> types;
  types.reserve(function.parameters.size());
  for (const Instruction& parameter : function.parameters) types.push_back(passed_as(reader, parameter));
  llvm::Function* kernel =
      new_function(reader, llvm::FunctionType::get(builder.getVoidTy(), types, false), name);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  kernel->setAttributes(function.ir->getAttributes());

  reader.enter(llvm::BasicBlock::Create(reader.context, "", kernel));
  lines.enter(*kernel, name);
  for (const Instruction& mode : reader.annotations.execution_modes(entry.function))
    apply_mode(reader, mode, *kernel);
  std::vector<llvm::Value*> arguments;
  for (const auto [parameter, argument] : llvm::zip(function.parameters, kernel->args()))
    arguments.push_back(receive(reader, reader.type(parameter.type), argument));
  llvm::CallInst* call = builder.CreateCall(function.ir, arguments);
  call->setCallingConv(function.ir->getCallingConv());
  call->setAttributes(function.ir->getAttributes());
  builder.CreateRetVoid();
  describe_arguments(reader, entry, function, *kernel);
  return kernel;
}

}  // namespace tandem::spirv
