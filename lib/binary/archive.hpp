// Values to bytes and back. A type lists its fields once, in an overload of `fields`, for both directions.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tandem {

struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Of the program binary. Every earlier version stays readable.
inline constexpr uint32_t container_version = 2;

// A number is unsigned LEB128. A string or a list is its length followed by its items.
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
  void expect_end() const;

 private:
  // Writes the value and returns it, or returns the one that it reads.
  uint64_t number(uint64_t value, uint64_t limit);

  void transfer(std::string& text);

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_unsigned_v<T>) {
      const uint64_t result = number(value, std::numeric_limits<T>::max());
      if (reading_) value = static_cast<T>(result);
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

}  // namespace tandem
