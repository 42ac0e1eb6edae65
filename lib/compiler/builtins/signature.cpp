#include "compiler/builtins/signature.hpp"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

namespace tandem::compiler::builtins {
namespace {

constexpr Scalar scalars[] = {
    {"char", "char", "c", Scalar::signed_integer, 8},
    {"uchar", "unsigned char", "h", Scalar::unsigned_integer, 8},
    {"short", "short", "s", Scalar::signed_integer, 16},
    {"ushort", "unsigned short", "t", Scalar::unsigned_integer, 16},
    {"int", "int", "i", Scalar::signed_integer, 32},
    {"uint", "unsigned int", "j", Scalar::unsigned_integer, 32},
    {"long", "long", "l", Scalar::signed_integer, 64},
    {"ulong", "unsigned long", "m", Scalar::unsigned_integer, 64},
    {"half", "half", "Dh", Scalar::floating, 16},
    {"float", "float", "f", Scalar::floating, 32},
    {"double", "double", "d", Scalar::floating, 64},
};

// Reads a type such as "float vector[4] const AS1*".
Parameter parse_parameter(std::string_view text) {
  Parameter parameter{.is_pointer = text.ends_with('*')};
  for (const Scalar& scalar : scalars) {
    std::string_view rest = text;
    if (!take(rest, scalar.demangled) || !(rest.empty() || rest[0] == ' ' || rest[0] == '*')) continue;
    if (take(rest, " vector[")) {
      parameter.width = take_width(rest);
      if (!rest.starts_with(']')) break;
    }
    parameter.scalar = &scalar;
    break;
  }
  return parameter;
}

}  // namespace

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

const Scalar* take_scalar(std::string_view& text) {
  for (const Scalar& scalar : scalars) {
    if (take(text, scalar.name)) return &scalar;
  }
  return nullptr;
}

unsigned take_width(std::string_view& text) {
  for (unsigned width : {2, 3, 4, 8, 16}) {
    if (take(text, std::to_string(width))) return width;
  }
  return 1;
}

std::string Signature::scalar_symbol() const {
  std::string symbol = "_Z" + std::to_string(name.size()) + name;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_pointer) symbol += 'P';
    symbol += parameter.scalar->code;
  }
  return symbol;
}

std::optional<Signature> parse_signature(std::string_view symbol) {
  constexpr size_t longest_symbol = 256;  // bounds the demangler's recursion
  if (!symbol.starts_with("_Z") || symbol.size() > longest_symbol) return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> demangled(llvm::itaniumDemangle(symbol), &std::free);
  if (!demangled) return std::nullopt;

  std::string_view text = demangled.get();
  const size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) return std::nullopt;
  Signature signature{.name = std::string(text.substr(0, open))};
  text = text.substr(open + 1, text.size() - open - 2);
  while (!text.empty()) {
    const std::string_view type = text.substr(0, text.find(", "));
    signature.parameters.push_back(parse_parameter(type));
    text.remove_prefix(type.size());
    take(text, ", ");
  }
  return signature;
}

}  // namespace tandem::compiler::builtins
