// What tuning has found out about a kernel, as the cache keeps it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binary/kernel_fields.hpp"

namespace tandem::cpu {

// The moves that the driver carries out itself. binary/tactics_abi.hpp has the compiler's.
inline constexpr std::string_view strip_move = "strip=";
inline constexpr std::string_view one_thread_move = "threads=1";
inline constexpr std::string_view values_move = "values";

// These pay through the caches, and so show only over the length of a launch.
inline bool needs_whole_launches(std::string_view move) {
  return move.starts_with(strip_move) || move == one_thread_move;
}

struct Tactics {
  std::vector<std::string> moves;  // sorted
  std::vector<KnownWord> values;   // with `values_move`

  // Without the move if it has it, and else with it in place of any that has its key.
  Tactics toggled(const std::string& move) const;
  bool has(std::string_view move) const;
  std::string for_compiler() const;
  std::optional<size_t> strip_width() const;
  bool operator==(const Tactics&) const = default;
};

struct TuningRecord {
  Tactics best;
  Tactics general;  // the last winner that knew no values
  // For each move that was tried, how long the kernel must run in a process before it is tried again.
  std::map<std::string, uint64_t> retry_after;

  // The moves that are due, those never tried first.
  std::vector<std::string> due(std::vector<std::string> offered, uint64_t nanoseconds) const;
  // `ratio` is the time with the move over the time without, after the kernel has run for `nanoseconds`.
  void postpone(const std::string& move, float ratio, uint64_t nanoseconds);
};

inline void fields(Archive& archive, Tactics& tactics) { archive(tactics.moves, tactics.values); }

inline void fields(Archive& archive, TuningRecord& record) {
  archive(record.best, record.general, record.retry_after);
}

}  // namespace tandem::cpu
