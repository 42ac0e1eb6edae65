// What a builtin's mangled name says about it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::compiler::builtins {

struct Scalar {
  enum Kind { signed_integer, unsigned_integer, floating };

  std::string_view name;       // in OpenCL C
  std::string_view demangled;  // in C++
  std::string_view code;       // in a mangled name
  Kind kind;
  unsigned bits;

  bool is_signed() const { return kind == signed_integer; }
  bool is_floating() const { return kind == floating; }
};

// Removes the name of a scalar type from the front of `text`. Null if there is none.
const Scalar* take_scalar(std::string_view& text);

// Removes a vector width from the front of `text`. 1 if there is none.
unsigned take_width(std::string_view& text);

// Removes `prefix` from the front of `text`, if it is there.
bool take(std::string_view& text, std::string_view prefix);

struct Parameter {
  const Scalar* scalar = nullptr;  // of the value or the pointee; null for void, enums and opaque types
  unsigned width = 1;
  bool is_pointer = false;

  bool is_number() const { return scalar != nullptr && !is_pointer; }
  bool is_integer() const { return is_number() && !scalar->is_floating(); }
  bool is_floating() const { return is_number() && scalar->is_floating(); }
  bool is_index() const { return is_integer() && width == 1; }
  bool points_to_number() const { return scalar != nullptr && is_pointer; }
  bool operator==(const Parameter&) const = default;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;

  // The mangled name of the overload that takes scalars, and pointers to private scalars.
  std::string scalar_symbol() const;
};

std::optional<Signature> parse_signature(std::string_view symbol);

}  // namespace tandem::compiler::builtins
