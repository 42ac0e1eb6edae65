#include "devices/xillybus/shell.hpp"

#include <algorithm>
#include <random>

namespace tandem::xillybus {
namespace {

constexpr unsigned connection_attempts = 8;
constexpr size_t largest_manifest = size_t{256} << 10;
constexpr size_t body_piece_bytes = size_t{32} << 10;

// Never zero, which is what fresh logic holds.
uint32_t random_token() { return std::random_device()() | 1; }

}  // namespace

Shell::Shell(LinkFiles files) : files_(std::move(files)), tag_(random_token()), token_(random_token()) {
  connect();
}

void Shell::connect() {
  for (unsigned attempt = 1; !link_; ++attempt) {
    try {
      link_.emplace(files_);
      identify();
    } catch (const Glitch&) {
      link_.reset();
      if (attempt == connection_attempts) throw;
    } catch (...) {
      link_.reset();
      throw;
    }
  }
}

void Shell::identify() {
  // The logic takes the fresh token only if it does not hold ours, so a lost reply cannot hide a restart.
  const uint32_t fresh_token = random_token();
  Exchange exchange(*link_, ++tag_, token_, {.operation = Operation::identify, .operands = {fresh_token}});
  const uint32_t memory_bytes = exchange.receive_word();
  const uint32_t owner = exchange.receive_word();
  const uint32_t manifest_bytes = exchange.receive_word();
  if (manifest_bytes == 0 || manifest_bytes > largest_manifest) fail_garbled();
  std::string text(manifest_bytes, '\0');
  exchange.receive_padded(std::as_writable_bytes(std::span(text)));
  exchange.finish();

  if (manifest_text_.empty()) {
    manifest_text_ = text;
    simulated_ = link_->simulated();
    memory_.set_size(memory_bytes);
  }
  require(text == manifest_text_ && memory_bytes == memory_.size(), CL_OUT_OF_RESOURCES,
          "the board holds another bitstream than when this program started: load that one, or start again");
  if (owner != token_) {
    memory_.lose(0, memory_bytes);
    token_ = fresh_token;
  }
}

void Shell::exchange(Request request, const std::function<void(Exchange&)>& read_body) {
  connect();
  try {
    Exchange exchange(*link_, ++tag_, token_, std::move(request));
    read_body(exchange);
    cycles_ += exchange.finish();
  } catch (...) {
    link_.reset();
    throw;
  }
}

void Shell::write(size_t address, std::span<const std::byte> bytes) {
  const auto data = [left = bytes](Bytes& out) mutable {
    const auto piece = left.first(std::min(left.size(), body_piece_bytes));
    left = left.subspan(piece.size());
    out.insert(out.end(), piece.begin(), piece.end());
    out.resize(words_for(out.size()) * word_bytes);
    return !left.empty();
  };
  connect();
  memory_.lose(address, bytes.size());
  exchange({.operation = Operation::write,
            .operands = {static_cast<uint32_t>(address), static_cast<uint32_t>(bytes.size())},
            .data = data},
           [](Exchange&) {});
  memory_.regain(address, bytes.size());
}

void Shell::read(size_t address, std::span<std::byte> bytes) {
  connect();
  memory_.require_intact(address, bytes.size());
  exchange({.operation = Operation::read,
            .operands = {static_cast<uint32_t>(address), static_cast<uint32_t>(bytes.size())}},
           [&](Exchange& reply) { reply.receive_padded(bytes); });
}

}  // namespace tandem::xillybus
