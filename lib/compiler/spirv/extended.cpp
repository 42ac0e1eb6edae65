// The instruction set OpenCL.std, whose instructions are builtins of OpenCL C under other numbers.
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;
namespace cl = OpenCLLIB;

// By number.
constexpr const char* floating_functions[] = {
    "acos",          "acosh",        "acospi",        "asin",        "asinh",         "asinpi",
    "atan",          "atan2",        "atanh",         "atanpi",      "atan2pi",       "cbrt",
    "ceil",          "copysign",     "cos",           "cosh",        "cospi",         "erfc",
    "erf",           "exp",          "exp2",          "exp10",       "expm1",         "fabs",
    "fdim",          "floor",        "fma",           "fmax",        "fmin",          "fmod",
    "fract",         "frexp",        "hypot",         "ilogb",       "ldexp",         "lgamma",
    "lgamma_r",      "log",          "log2",          "log10",       "log1p",         "logb",
    "mad",           "maxmag",       "minmag",        "modf",        "nan",           "nextafter",
    "pow",           "pown",         "powr",          "remainder",   "remquo",        "rint",
    "rootn",         "round",        "rsqrt",         "sin",         "sincos",        "sinh",
    "sinpi",         "sqrt",         "tan",           "tanh",        "tanpi",         "tgamma",
    "trunc",         "half_cos",     "half_divide",   "half_exp",    "half_exp2",     "half_exp10",
    "half_log",      "half_log2",    "half_log10",    "half_powr",   "half_recip",    "half_rsqrt",
    "half_sin",      "half_sqrt",    "half_tan",      "native_cos",  "native_divide", "native_exp",
    "native_exp2",   "native_exp10", "native_log",    "native_log2", "native_log10",  "native_powr",
    "native_recip",  "native_rsqrt", "native_sin",    "native_sqrt", "native_tan",    "clamp",
    "degrees",       "max",          "min",           "mix",         "radians",       "step",
    "smoothstep",    "sign",         "cross",         "distance",    "length",        "normalize",
    "fast_distance", "fast_length",  "fast_normalize"};
static_assert(std::size(floating_functions) == cl::Fast_normalize + 1);

struct Function {
  uint32_t number;
  const char* name;
  size_t signed_arguments;  // from the first on
};

constexpr Function other_functions[] = {
    {cl::SAbs, "abs", 1},
    {cl::UAbs, "abs", 0},
    {cl::SAbs_diff, "abs_diff", 2},
    {cl::UAbs_diff, "abs_diff", 0},
    {cl::SAdd_sat, "add_sat", 2},
    {cl::UAdd_sat, "add_sat", 0},
    {cl::SSub_sat, "sub_sat", 2},
    {cl::USub_sat, "sub_sat", 0},
    {cl::SHadd, "hadd", 2},
    {cl::UHadd, "hadd", 0},
    {cl::SRhadd, "rhadd", 2},
    {cl::URhadd, "rhadd", 0},
    {cl::SClamp, "clamp", 3},
    {cl::UClamp, "clamp", 0},
    {cl::SMax, "max", 2},
    {cl::UMax, "max", 0},
    {cl::SMin, "min", 2},
    {cl::UMin, "min", 0},
    {cl::SMul_hi, "mul_hi", 2},
    {cl::UMul_hi, "mul_hi", 0},
    {cl::SMad_hi, "mad_hi", 3},
    {cl::UMad_hi, "mad_hi", 0},
    {cl::SMad_sat, "mad_sat", 3},
    {cl::UMad_sat, "mad_sat", 0},
    {cl::SMul24, "mul24", 2},
    {cl::UMul24, "mul24", 0},
    {cl::SMad24, "mad24", 3},
    {cl::UMad24, "mad24", 0},
    {cl::S_Upsample, "upsample", 1},
    {cl::U_Upsample, "upsample", 0},
    {cl::Clz, "clz", 0},
    {cl::Ctz, "ctz", 0},
    {cl::Rotate, "rotate", 0},
    {cl::Popcount, "popcount", 0},
    {cl::Bitselect, "bitselect", 0},
    {cl::Select, "select", 0},
    {cl::Shuffle, "shuffle", 0},
    {cl::Shuffle2, "shuffle2", 0},
};

// What the type of the first argument implies, so that a wrong result type is found now and not at a launch.
llvm::Type* result_of(const Operation& operation, uint32_t number) {
  Builder& builder = operation.builder;
  llvm::Type* first = operation.value(0)->getType();
  require(first->isIntOrIntVectorTy() || first->isFPOrFPVectorTy(), "an operand is not a number");
  const unsigned bits = first->getScalarSizeInBits();
  switch (number) {
    case cl::Ilogb: return first->getWithNewType(builder.getInt32Ty());
    case cl::Nan:
      return first->getWithNewType(bits == 16   ? builder.getHalfTy()
                                   : bits == 32 ? builder.getFloatTy()
                                                : builder.getDoubleTy());
    case cl::S_Upsample:
    case cl::U_Upsample: return first->getWithNewType(builder.getIntNTy(2 * bits));
    case cl::Distance:
    case cl::Length:
    case cl::Fast_distance:
    case cl::Fast_length: return first->getScalarType();
    case cl::Step:
    case cl::Smoothstep: return operation.value(operation.count() - 1)->getType();
    case cl::Shuffle:
    case cl::Shuffle2:
      return operation.value(operation.count() - 1)->getType()->getWithNewType(first->getScalarType());
    default: return first;
  }
}

Value* call(const Operation& operation, const Function& function) {
  llvm::Type* result = result_of(operation, function.number);
  const bool gives_integers = llvm::is_contained({cl::Frexp, cl::Lgamma_r, cl::Remquo}, function.number);
  require(operation.count() <= 3, "there are too many operands");
  std::vector<Argument> arguments;
  for (size_t index = 0; index < operation.count(); ++index) {
    Value* value = operation.value(index);
    llvm::Type* pointee = gives_integers ? result->getWithNewType(operation.builder.getInt32Ty()) : result;
    const bool is_signed = index < function.signed_arguments;
    arguments.push_back(value->getType()->isPointerTy() ? pointing_to(value, pointee, true)
                                                        : Argument(value, is_signed));
  }
  return call_builtin(operation.reader, function.name, result, arguments);
}

std::string with_width(const std::string& name, llvm::Type* type) {
  return type->isVectorTy() ? name + std::to_string(width_of(type)) : name;
}

Value* vector_load(const Operation& operation, const std::string& name) {
  llvm::Type* type = operation.result_type();
  const bool converts = name != "vload";
  require(!converts || type->getScalarType()->isFloatTy(), "the result is not float");
  llvm::Type* element = converts ? operation.builder.getHalfTy() : type->getScalarType();
  return call_builtin(
      operation.reader, with_width(name, type), type,
      {operation.resized(0, operation.reader.size_type), pointing_to(operation.pointer(1), element)});
}

Value* vector_store(const Operation& operation, const std::string& name) {
  Value* data = operation.value(0);
  llvm::Type* element = name == "vstore" ? data->getType()->getScalarType() : operation.builder.getHalfTy();
  const char* rounding = operation.count() > 3 ? rounding_suffix(operation.word(3)) : "";
  return call_builtin(
      operation.reader, with_width(name, data->getType()) + rounding, operation.builder.getVoidTy(),
      {data, operation.resized(1, operation.reader.size_type), pointing_to(operation.pointer(2), element)});
}

Value* print(const Operation& operation) {
  Builder& builder = operation.builder;
  llvm::Type* text = builder.getPtrTy(compiler::constant_space);
  std::vector<Value*> arguments{builder.CreateAddrSpaceCast(operation.pointer(0), text)};
  for (size_t index = 1; index < operation.count(); ++index) {
    const Type& type = *operation.operand(index).type;
    require(!type.is_aggregate() && !type.value_type()->isTargetExtTy(), "printf cannot print an operand");
    arguments.push_back(operation.value(index));
  }
  return call_symbol(operation.reader, "printf", llvm::FunctionType::get(builder.getInt32Ty(), text, true),
                     arguments);
}

Value* standard_instruction(const Operation& operation, uint32_t number) {
  if (number < std::size(floating_functions))
    return call(operation, {number, floating_functions[number], number == cl::Nan ? 0U : 3U});
  const Function* other = std::ranges::find(other_functions, number, &Function::number);
  if (other != std::end(other_functions)) return call(operation, *other);
  switch (number) {
    case cl::Vloadn: return vector_load(operation, "vload");
    case cl::Vload_half:
    case cl::Vload_halfn: return vector_load(operation, "vload_half");
    case cl::Vloada_halfn: return vector_load(operation, "vloada_half");
    case cl::Vstoren: return vector_store(operation, "vstore");
    case cl::Vstore_half:
    case cl::Vstore_half_r:
    case cl::Vstore_halfn:
    case cl::Vstore_halfn_r: return vector_store(operation, "vstore_half");
    case cl::Vstorea_halfn:
    case cl::Vstorea_halfn_r: return vector_store(operation, "vstorea_half");
    case cl::Printf: return print(operation);
    case cl::Prefetch: return operation.nothing();
    default: refuse("OpenCL.std has no instruction " + std::to_string(number));
  }
}

}  // namespace

Value* extended_instruction(Operation& operation) {
  if (operation.code() != spv::OpExtInst) return nullptr;
  const std::string_view set = operation.reader.annotations.text(operation.word(0));
  if (set != "OpenCL.std") refuse("the instruction set '" + std::string(set) + "' is not supported");
  return standard_instruction(operation.without(2, spv::OpExtInst), operation.word(1));
}

}  // namespace tandem::spirv
