#include "devices/cpu/tuning/record.hpp"

#include <algorithm>
#include <cstdlib>

namespace tandem::cpu {
namespace {

constexpr uint64_t least_wait_nanoseconds = 100'000'000;

std::string_view key_of(std::string_view move) { return move.substr(0, move.find('=')); }

}  // namespace

Tactics Tactics::toggled(const std::string& move) const {
  Tactics result = *this;
  std::erase_if(result.moves, [&](const std::string& own) { return key_of(own) == key_of(move); });
  if (!has(move)) result.moves.insert(std::ranges::upper_bound(result.moves, move), move);
  if (move == values_move) result.values.clear();
  return result;
}

bool Tactics::has(std::string_view move) const { return std::ranges::find(moves, move) != moves.end(); }

std::string Tactics::for_compiler() const {
  std::string text;
  for (const std::string& move : moves)
    if (!needs_whole_launches(move) && move != values_move) text.append(move).push_back(' ');
  return text;
}

std::optional<size_t> Tactics::strip_width() const {
  for (const std::string& move : moves)
    if (move.starts_with(strip_move))
      return std::max(1UL, std::strtoul(move.c_str() + strip_move.size(), nullptr, 10));
  return std::nullopt;
}

std::vector<std::string> TuningRecord::due(std::vector<std::string> offered, uint64_t nanoseconds) const {
  offered.insert(offered.end(), best.moves.begin(), best.moves.end());  // a win may be taken back
  std::vector<std::string> moves;
  for (const bool is_retry : {false, true}) {
    for (const std::string& move : offered) {
      const auto tried = retry_after.find(move);
      if (tried == retry_after.end() ? !is_retry : is_retry && tried->second <= nanoseconds)
        moves.push_back(move);
    }
  }
  return moves;
}

void TuningRecord::postpone(const std::string& move, float ratio, uint64_t nanoseconds) {
  const bool was_close = ratio > 0.7F && ratio < 1.4F;
  retry_after[move] = std::max(nanoseconds, least_wait_nanoseconds) * (was_close ? 16 : 64);
}

}  // namespace tandem::cpu
