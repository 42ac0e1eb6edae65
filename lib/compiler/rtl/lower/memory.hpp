// Memory as one work-item sees it. Arrays dissolve into the graph; buffers become its inputs and outputs.
#pragma once

#include <functional>

#include "compiler/rtl/lower/address.hpp"
#include "compiler/rtl/lower/contents.hpp"

namespace tandem::rtl {

class Memory {
 public:
  using Initial = std::function<Bits(int64_t offset, unsigned bytes)>;

  Memory(Dataflow& flow, Predicates& predicates, unsigned pointer_bits)
      : flow_(flow), predicates_(predicates), addresses_(flow, predicates, pointer_bits) {}

  // Each gives the new object's address.
  Bits add_buffer(unsigned argument);
  Bits add_array(std::string name, uint64_t bytes, Initial initial = {});

  Bits load(Predicate when, Bits pointer, unsigned bytes);
  void store(Predicate when, Bits pointer, Bits value);
  void reduce(Predicate when, Bits pointer, Op op, Bits value);

  std::optional<Bits> distance(Bits a, Bits b) { return addresses_.distance(a, b); }

  // Enters the stores and reductions in the dataflow.
  void finish();

 private:
  struct Object {
    Contents contents;
    Initial initial;                   // of an array
    std::optional<unsigned> argument;  // of a buffer, as is all below
    std::optional<Pace> written_at;
    std::set<std::pair<Place, unsigned>> reads;  // with their sizes
    std::map<int64_t, Reduction> reductions;
    std::set<unsigned> read_after_writing;  // other arguments

    bool is_written() const { return written_at || !reductions.empty(); }
  };

  Bits load_from(const Way& access, int64_t offset, unsigned bytes);
  Predicate reaches(const Way& access, size_t entry);
  void check_independence(const Object& buffer) const;
  const std::string& name_of(const Object& buffer) const;

  Dataflow& flow_;
  Predicates& predicates_;
  Addresses addresses_;
  std::deque<Object> objects_;
  std::vector<Object*> buffers_;
};

}  // namespace tandem::rtl
