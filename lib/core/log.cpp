#include "core/log.hpp"

#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "core/settings.hpp"

namespace tandem {
namespace {

constexpr unsigned bit(Topic topic) { return 1U << static_cast<unsigned>(topic); }

struct Word {
  std::string_view prefix;
  unsigned topics;
};

constexpr Word words[] = {
    {"err", bit(Topic::error)},
    {"warn", bit(Topic::error) | bit(Topic::warning)},
    {"mem", bit(Topic::memory)},
    {"llvm", bit(Topic::llvm)},
    {"cache", bit(Topic::cache)},
    {"tun", bit(Topic::tuning)},
    {"1", bit(Topic::error) | bit(Topic::warning)},
    {"all", ~0U},
};

unsigned requested_topics() {
  unsigned topics = 0;
  for (std::string& request : split(settings().debug, ',')) {
    request.erase(0, request.find_first_not_of(' '));
    for (char& letter : request) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    for (const Word& word : words) {
      if (request.starts_with(word.prefix)) topics |= word.topics;
    }
  }
  return topics;
}

}  // namespace

bool logging(Topic topic) {
  static const unsigned topics = requested_topics();
  return topics & bit(topic);
}

void log(Topic topic, const char* format, ...) {
  if (!logging(topic)) return;
  flockfile(stderr);
  std::fputs("tandem: ", stderr);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

}  // namespace tandem
