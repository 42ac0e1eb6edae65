// Works out which bytes a pointer can reach. A pointer is an integer: the address of an object, plus a sum.
#pragma once

#include <optional>

#include "compiler/rtl/dataflow.hpp"
#include "compiler/rtl/graph/linear.hpp"
#include "compiler/rtl/lower/predicate.hpp"

namespace tandem::rtl {

struct MemoryObject {
  std::string name;
  std::optional<uint64_t> bytes;  // none for a buffer
};

// One way in which an access can go: to `offsets[index]` in the object, moved on by the pace.
struct Way {
  Predicate when;
  unsigned object;
  Pace pace;
  std::vector<int64_t> offsets;
  Bits index;
};

class Addresses {
 public:
  Addresses(Dataflow& flow, Predicates& predicates, unsigned pointer_bits)
      : flow_(flow), predicates_(predicates), pointer_bits_(pointer_bits) {}

  Bits add_object(MemoryObject object);  // numbered from 0; gives its address
  const MemoryObject& object(unsigned number) const { return objects_[number]; }
  unsigned object_count() const { return objects_.size(); }

  // The ways exclude each other. None is given for an access that can only be outside its array.
  std::vector<Way> resolve(Predicate when, Bits pointer, unsigned bytes);

  // a - b without the object's address, if both point into one object.
  std::optional<Bits> distance(Bits a, Bits b);

 private:
  void resolve(Predicate when, LinearForm form, unsigned bytes, std::vector<Way>& ways);
  bool split_choice(Predicate when, const LinearForm& form, Input::Kind about, unsigned bytes,
                    std::vector<Way>& ways);
  bool mentions(Bits value, Input::Kind kind);
  bool is_input(Bits value, Input::Kind kind) const;
  Pace remove_pace(LinearForm& form, const MemoryObject& buffer);
  LogicShift remove_shift(LinearForm& form) const;
  void list_offsets(const LinearForm& form, unsigned bytes, Way& access);
  Bits sum_of_terms(const LinearForm& form, int64_t divisor);

  Dataflow& flow_;
  Predicates& predicates_;
  unsigned pointer_bits_;
  LinearForms forms_;
  std::vector<MemoryObject> objects_;
  llvm::DenseMap<std::pair<unsigned, Input::Kind>, bool> mentions_;
  uint64_t offsets_ = 0;
  unsigned splits_ = 0;  // in the access being resolved
};

}  // namespace tandem::rtl
