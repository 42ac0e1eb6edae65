// The tests and comparisons, and the functions that pick elements: select, bitselect and shuffle.

#include <llvm/ADT/StringSwitch.h>

#include <numeric>

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::CmpInst;
using llvm::Value;

// True is 1 in a scalar, and all ones in a vector element as wide as the operand's.
Value* truth(Builder& builder, Value* condition, const Parameter& operand) {
  if (operand.width == 1) return builder.CreateZExt(condition, builder.getInt32Ty());
  return builder.CreateSExt(condition, condition->getType()->getWithNewBitWidth(operand.scalar->bits));
}

Body comparison(llvm::StringRef name, const Parameter& operand) {
  const CmpInst::Predicate predicate = llvm::StringSwitch<CmpInst::Predicate>(name)
                                           .Case("isequal", CmpInst::FCMP_OEQ)
                                           .Case("isnotequal", CmpInst::FCMP_UNE)
                                           .Case("isgreater", CmpInst::FCMP_OGT)
                                           .Case("isgreaterequal", CmpInst::FCMP_OGE)
                                           .Case("isless", CmpInst::FCMP_OLT)
                                           .Case("islessequal", CmpInst::FCMP_OLE)
                                           .Case("islessgreater", CmpInst::FCMP_ONE)
                                           .Case("isordered", CmpInst::FCMP_ORD)
                                           .Case("isunordered", CmpInst::FCMP_UNO)
                                           .Default(CmpInst::BAD_FCMP_PREDICATE);
  if (predicate == CmpInst::BAD_FCMP_PREDICATE) return {};
  return [=](Builder& builder, Arguments arguments) {
    return truth(builder, builder.CreateFCmp(predicate, arguments[0], arguments[1]), operand);
  };
}

Body classification(llvm::StringRef name, const Parameter& operand) {
  if (name == "signbit") {
    return [=](Builder& builder, Arguments arguments) {
      return truth(builder, sign_bit(builder, arguments[0]), operand);
    };
  }
  const llvm::FPClassTest classes = llvm::StringSwitch<llvm::FPClassTest>(name)
                                        .Case("isfinite", llvm::fcFinite)
                                        .Case("isinf", llvm::fcInf)
                                        .Case("isnan", llvm::fcNan)
                                        .Case("isnormal", llvm::fcNormal)
                                        .Default(llvm::fcNone);
  if (classes == llvm::fcNone) return {};
  return [=](Builder& builder, Arguments arguments) {
    return truth(builder, builder.createIsFPClass(arguments[0], classes), operand);
  };
}

Body any_or_all(bool is_all, unsigned width) {
  return [=](Builder& builder, Arguments arguments) {
    auto element = [&](unsigned i) {
      return width == 1 ? arguments[0] : builder.CreateExtractElement(arguments[0], i);
    };
    Value* merged = element(0);
    for (unsigned i = 1; i < width; ++i) {
      merged = is_all ? builder.CreateAnd(merged, element(i)) : builder.CreateOr(merged, element(i));
    }
    return builder.CreateZExt(builder.CreateIsNeg(merged), builder.getInt32Ty());
  };
}

Value* select(Builder& builder, Arguments arguments) {
  Value* mask = arguments[2];
  Value* condition =
      mask->getType()->isVectorTy() ? builder.CreateIsNeg(mask) : builder.CreateIsNotNull(mask);
  return builder.CreateSelect(condition, arguments[1], arguments[0]);
}

Value* bitselect(Builder& builder, Arguments arguments) {
  Value* mask = bits_of(builder, arguments[2]);
  Value* kept = builder.CreateAnd(bits_of(builder, arguments[0]), builder.CreateNot(mask));
  Value* taken = builder.CreateAnd(bits_of(builder, arguments[1]), mask);
  return builder.CreateBitCast(builder.CreateOr(kept, taken), arguments[0]->getType());
}

// Serves shuffle and shuffle2: the mask comes last.
Value* shuffle(Builder& builder, Arguments arguments) {
  auto width_of = [](Value* vector) {
    return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
  };
  Value* source = arguments[0];
  if (arguments.size() == 3) {
    llvm::SmallVector<int> both(2 * width_of(source));
    std::iota(both.begin(), both.end(), 0);
    source = builder.CreateShuffleVector(source, arguments[1], both);
  }
  Value* mask = builder.CreateAnd(arguments.back(), width_of(source) - 1);
  Value* result = llvm::PoisonValue::get(mask->getType()->getWithNewType(source->getType()->getScalarType()));
  for (unsigned i = 0; i < width_of(mask); ++i) {
    Value* element = builder.CreateExtractElement(source, builder.CreateExtractElement(mask, i));
    result = builder.CreateInsertElement(result, element, i);
  }
  return result;
}

}  // namespace

Body relation(const Signature& signature) {
  const auto& parameters = signature.parameters;
  if (parameters.empty() || parameters.front() != parameters.back()) return {};
  const Parameter& operand = parameters[0];
  if (operand.is_floating() && parameters.size() == 2) return comparison(signature.name, operand);
  if (parameters.size() != 1) return {};
  if (operand.is_floating()) return classification(signature.name, operand);
  if (!operand.is_integer() || (signature.name != "any" && signature.name != "all")) return {};
  return any_or_all(signature.name == "all", operand.width);
}

Body selection(const Signature& signature) {
  const auto& parameters = signature.parameters;
  if (parameters.size() < 2 || parameters.size() > 3 || !parameters[0].is_number()) return {};
  const Parameter& source = parameters.front();
  const Parameter& mask = parameters.back();
  const bool has_two_sources = parameters.size() == 3;
  if (has_two_sources && parameters[1] != source) return {};

  if (signature.name == "bitselect" && has_two_sources && mask == source) return bitselect;
  if (!mask.is_integer()) return {};
  if (signature.name == "select" && has_two_sources && mask.width == source.width) return select;
  if (signature.name == (has_two_sources ? "shuffle2" : "shuffle") && source.width > 1 && mask.width > 1) {
    return shuffle;
  }
  return {};
}

}  // namespace tandem::compiler::builtins
