// Lists of names and values that end with a zero.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <vector>

#include "core/error.hpp"

namespace tandem {

class PropertyList {
 public:
  // Fails with the code if a name is not among the known ones, or is given twice.
  PropertyList(const cl_properties* list, std::initializer_list<cl_properties> known, cl_int code) {
    for (; list && list[0] != 0; list += 2) {
      if (std::ranges::count(known, list[0]) == 0 || find(list[0]))
        fail(code, "a property is unknown or given twice", list[0]);
      words_.insert(words_.end(), list, list + 2);
    }
    if (list) words_.push_back(0);
  }

  std::optional<cl_properties> find(cl_properties name) const {
    for (size_t i = 0; i + 1 < words_.size(); i += 2) {
      if (words_[i] == name) return words_[i + 1];
    }
    return std::nullopt;
  }

  // Zero if it is not given. Fails with the code if it has other bits than the allowed ones.
  cl_bitfield flags(cl_properties name, cl_bitfield allowed, cl_int code) const {
    const cl_bitfield given = find(name).value_or(0);
    if (given & ~allowed) fail(code, "a property has flags that are not allowed here", given & ~allowed);
    return given;
  }

  // As queries give it back: empty for a null list.
  const std::vector<cl_properties>& words() const { return words_; }

 private:
  std::vector<cl_properties> words_;
};

}  // namespace tandem
