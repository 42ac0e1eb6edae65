// How a driver gets code: from one of the compiler's back ends or from its own, through the kernel cache.
// See docs/drivers.md.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "binary/archive.hpp"
#include "binary/module.hpp"
#include "core/opencl.hpp"

namespace tandem {

// A job for a back end. It and its reply are values that an Archive can hold. With the program's bitcode, it
// is all that the reply depends on.
template <class T>
concept BackEndRequest = requires {
  { T::name } -> std::convertible_to<std::string_view>;
  typename T::Reply;
};

// The place in the kernel cache for what the job `name` makes of a program. Each compiler has its own.
class TANDEM_EXPORT CacheEntry {
 public:
  CacheEntry(std::string_view name, const Module& program, std::string_view request);

  template <class T>
  std::optional<T> find() const {
    const std::optional<std::string> bytes = find_bytes();
    return bytes ? decode_if_sound<T>(*bytes) : std::nullopt;
  }

  template <class T>
  void store(const T& value) const {
    store_bytes(encode(value));
  }

 private:
  std::optional<std::string> find_bytes() const;
  void store_bytes(std::string_view bytes) const;

  std::string key_;
};

// The reply from the cache, or else from `make`.
template <BackEndRequest Request, class Make>
Request::Reply cached(const Module& program, const Request& request, Make make) {
  const CacheEntry entry(Request::name, program, encode(request));
  if (auto stored = entry.find<typename Request::Reply>()) return std::move(*stored);
  typename Request::Reply reply = make();
  entry.store(reply);
  return reply;
}

TANDEM_EXPORT std::string run_back_end(std::string_view name, const Module& program,
                                       std::string_view request);

// Loads the compiler. Throws std::runtime_error with a reason, also where there is no compiler.
template <BackEndRequest Request>
Request::Reply ask_compiler(const Module& program, const Request& request) {
  return decode<typename Request::Reply>(run_back_end(Request::name, program, encode(request)));
}

// Likewise, but only if the cache lacks the reply.
template <BackEndRequest Request>
Request::Reply generate(const Module& program, const Request& request) {
  return cached(program, request, [&] { return ask_compiler(program, request); });
}

}  // namespace tandem
