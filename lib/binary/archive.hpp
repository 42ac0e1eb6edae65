// Values to bytes and back. A type lists its fields once, in an overload of `fields`, for both directions.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tandem {

struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Of the program binary. Every earlier version stays readable.
inline constexpr uint32_t container_version = 2;

// A number is unsigned LEB128, and a signed one or a double is stored as its bits. A string, a list, a set or
// a map is its length followed by its items.
class Archive {
 public:
  Archive() = default;  // for writing
  explicit Archive(std::string_view input, uint32_t version = container_version)
      : reading_(true), version_(version), input_(input) {}

  template <class... Fields>
  void operator()(Fields&... each) {
    (transfer(each), ...);
  }

  template <class Enum>
  void choice(Enum& value, Enum last) {
    const uint64_t index = number(static_cast<uint64_t>(value), static_cast<uint64_t>(last));
    if (reading_) value = static_cast<Enum>(index);
  }

  bool reading() const { return reading_; }
  uint32_t version() const { return version_; }
  std::string take_output() { return std::move(output_); }
  void expect_end() const {
    if (!input_.empty()) throw FormatError("there are bytes after the last field");
  }

 private:
  // Writes the value and returns it, or returns the one that it reads.
  uint64_t number(uint64_t value, uint64_t limit) {
    constexpr unsigned more = 0x80;
    if (!reading_) {
      uint64_t rest = value;
      for (; rest >= more; rest >>= 7) output_ += static_cast<char>(rest | more);
      output_ += static_cast<char>(rest);
      return value;
    }
    value = 0;
    for (unsigned shift = 0; shift < 64 && !input_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(input_.front());
      input_.remove_prefix(1);
      value |= uint64_t{byte & (more - 1)} << shift;
      if (byte & more) continue;
      if (value > limit) throw FormatError("a field is out of range");
      return value;
    }
    throw FormatError("a number has no end");
  }

  void transfer(std::string& text) {
    const uint64_t size = number(text.size(), UINT64_MAX);
    if (!reading_) {
      output_ += text;
      return;
    }
    if (size > input_.size()) throw FormatError("a string runs past the end");
    text = input_.substr(0, size);
    input_.remove_prefix(size);
  }

  template <class Bits, class T>
  void transfer_as(T& value) {
    auto bits = std::bit_cast<Bits>(value);
    transfer(bits);
    if (reading_) value = std::bit_cast<T>(bits);
  }

  void transfer(double& value) { transfer_as<uint64_t>(value); }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_unsigned_v<T>) {
      const uint64_t result = number(value, std::numeric_limits<T>::max());
      if (reading_) value = static_cast<T>(result);
    } else if constexpr (std::is_integral_v<T>) {
      transfer_as<std::make_unsigned_t<T>>(value);
    } else {
      fields(*this, value);
    }
  }

  template <class T, size_t Size>
  void transfer(std::array<T, Size>& items) {
    for (T& item : items) transfer(item);
  }

  template <class T>
  void transfer(std::vector<T>& items) {
    const uint64_t count = number(items.size(), input_.size());
    for (uint64_t index = 0; index < count; ++index) transfer(reading_ ? items.emplace_back() : items[index]);
  }

  template <class Item, class Collection>
  void transfer_as_list(Collection& collection) {
    std::vector<Item> items(collection.begin(), collection.end());
    transfer(items);
    if (reading_) collection.insert(items.begin(), items.end());
  }

  template <class T>
  void transfer(std::set<T>& items) {
    transfer_as_list<T>(items);
  }

  template <class Key, class Value>
  void transfer(std::map<Key, Value>& items) {
    transfer_as_list<std::pair<Key, Value>>(items);
  }

  template <class First, class Second>
  void transfer(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  bool reading_ = false;
  uint32_t version_ = container_version;
  std::string_view input_;
  std::string output_;
};

template <class... Values>
std::string encode(const Values&... values) {
  Archive archive;
  archive(const_cast<Values&>(values)...);  // writing changes nothing
  return archive.take_output();
}

// Throws FormatError.
template <class T>
T decode(std::string_view bytes, uint32_t version = container_version) {
  Archive archive(bytes, version);
  T value{};
  archive(value);
  archive.expect_end();
  return value;
}

template <class T>
std::optional<T> decode_if_sound(std::string_view bytes) {
  try {
    return decode<T>(bytes);
  } catch (const FormatError&) {
    return std::nullopt;
  }
}

}  // namespace tandem
