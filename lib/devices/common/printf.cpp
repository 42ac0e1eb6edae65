#include "devices/common/printf.hpp"

#include <bit>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

namespace tandem::cpu {
namespace {

constexpr unsigned max_field_width = 1 << 20;

// %[flags][width][.precision][vN][length]conversion
struct Conversion {
  std::string_view layout;  // flags, width and precision, as C spells them too
  unsigned count = 1;
  unsigned bits = 32;
  char letter = 0;

  bool is_one_of(const char* letters) const { return std::strchr(letters, letter) != nullptr; }
};

bool take(const char*& text, const char* prefix) {
  const size_t size = std::strlen(prefix);
  if (std::strncmp(text, prefix, size) != 0) return false;
  text += size;
  return true;
}

unsigned take_number(const char*& text) {
  unsigned number = 0;
  for (; *text >= '0' && *text <= '9' && number <= max_field_width; ++text)
    number = number * 10 + (*text - '0');
  return number;
}

unsigned take_length(const char*& text) {
  if (take(text, "hh")) return 8;
  if (take(text, "hl")) return 32;
  if (take(text, "h")) return 16;
  if (take(text, "ll") || take(text, "l")) return 64;
  if (take(text, "z") || take(text, "t")) return 8 * sizeof(size_t);
  return 32;
}

std::optional<Conversion> take_conversion(const char*& text) {
  Conversion conversion;
  const char* start = text;
  text += std::strspn(text, "-+ #0");
  if (take_number(text) > max_field_width) return {};
  if (take(text, ".") && take_number(text) > max_field_width) return {};
  conversion.layout = {start, text};
  if (take(text, "v")) conversion.count = take_number(text);
  conversion.bits = take_length(text);
  if (*text == '\0') return {};
  conversion.letter = *text++;
  return conversion;
}

template <class T>
bool append(std::string& output, const Conversion& conversion, const char* length, T value) {
  const std::string format = "%" + std::string(conversion.layout) + length + conversion.letter;
  char text[128];
  const int size = std::snprintf(text, sizeof text, format.c_str(), value);
  if (size < 0) return false;
  if (static_cast<size_t>(size) < sizeof text) {
    output.append(text, size);
    return true;
  }
  const size_t start = output.size();
  output.resize(start + size);
  return std::snprintf(&output[start], size + 1, format.c_str(), value) == size;
}

bool append_element(std::string& output, const Conversion& conversion, PrintfShape shape, uint64_t value) {
  if (conversion.is_one_of("fFeEgGaA")) {
    return shape.kind == PrintfKind::floating && append(output, conversion, "", std::bit_cast<double>(value));
  }
  if (shape.kind == PrintfKind::floating) return false;

  const auto address = static_cast<uintptr_t>(value);
  const unsigned unused =
      64 - (shape.count > 1 ? shape.bits : std::min<unsigned>(shape.bits, conversion.bits));
  switch (conversion.letter) {
    case 'd':
    case 'i': return append(output, conversion, "ll", static_cast<long long>(value << unused) >> unused);
    case 'o':
    case 'u':
    case 'x':
    case 'X':
      return append(output, conversion, "ll", static_cast<unsigned long long>(value << unused) >> unused);
    case 'c': return append(output, conversion, "", static_cast<int>(value));
    case 'p': return append(output, conversion, "", reinterpret_cast<void*>(address));
    case 's':
      return shape.kind == PrintfKind::pointer &&
             append(output, conversion, "", address ? reinterpret_cast<const char*>(address) : "(null)");
    default: return false;
  }
}

const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);

// The application's locale must not turn decimal points into commas.
class CLocale {
 public:
  CLocale() : previous_(uselocale(c_locale)) {}
  ~CLocale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

bool format_printf(std::string& output, const char* format, const PrintfShape* shapes,
                   const uint64_t* values) {
  const CLocale locale;
  while (*format) {
    if (*format != '%') {
      output += *format++;
    } else if (take(format, "%%")) {
      output += '%';
    } else {
      const std::optional<Conversion> conversion = take_conversion(++format);
      const PrintfShape shape = *shapes++;
      if (!conversion || shape.kind == PrintfKind::end || shape.count != conversion->count) return false;
      for (unsigned index = 0; index < shape.count; ++index) {
        if (index > 0) output += ',';
        if (!append_element(output, *conversion, shape, *values++)) return false;
      }
    }
  }
  return true;
}

int kernel_printf(const char* format, const PrintfShape* shapes, const uint64_t* values) noexcept {
  try {
    std::string output;
    const bool well_formed = format && format_printf(output, format, shapes, values);
    const bool written = std::fwrite(output.data(), 1, output.size(), stdout) == output.size();
    return well_formed && written ? 0 : -1;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

void flush_printf() { std::fflush(stdout); }

}  // namespace tandem::cpu
