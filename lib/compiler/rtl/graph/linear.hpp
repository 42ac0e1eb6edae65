// Sees sums, differences, shifts and multiples as one linear form, however they were written.
#pragma once

#include <map>

#include "compiler/rtl/graph/graph.hpp"

namespace tandem::rtl {

// constant + the sum of factor * atom, modulo 2^width. Atoms count as unsigned.
struct LinearForm {
  struct Term {
    Bits atom;
    uint64_t factor;
  };

  unsigned width;
  uint64_t constant = 0;
  std::vector<Term> terms;  // by the atom's id

  void add(const LinearForm& other, uint64_t factor);
  uint64_t remove(Bits atom);  // gives its factor, or 0
};

class LinearForms {
 public:
  // The lowest `width` bits of `value`, at most 64.
  const LinearForm& of(Bits value, unsigned width);

 private:
  LinearForm decompose(Bits value, unsigned width);

  std::map<std::pair<unsigned, unsigned>, LinearForm> known_;
};

}  // namespace tandem::rtl
