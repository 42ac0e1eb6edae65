#include "devices/cpu/tuning/tuner.hpp"

#include <algorithm>
#include <cstring>

#include "binary/tactics_abi.hpp"
#include "core/compiler.hpp"
#include "core/fork.hpp"
#include "core/log.hpp"
#include "core/platform.hpp"
#include "core/thread.hpp"
#include "devices/cpu/tiling.hpp"

namespace tandem::cpu {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr uint64_t millisecond = 1'000'000;

// Tuning may take half as long as the kernel has run, up to this, and a tenth of the time beyond.
constexpr uint64_t eager_nanoseconds = 60 * millisecond;
constexpr uint64_t least_round_nanoseconds = millisecond / 5;
constexpr uint32_t most_small_value = 32;

// The process compiles one rival at a time. This holds its fork generation plus one meanwhile.
std::atomic<unsigned> compiling{0};

uint64_t guess_compile_nanoseconds(const LoadedKernel& kernel) {
  return 5 * millisecond + 2000 * uint64_t{kernel.object_bytes};
}

bool claim_compiler() { return compiling.exchange(fork_generation() + 1) != fork_generation() + 1; }

}  // namespace

Tuner::Tuner(const LoadedKernel& first, const Launch& launch, std::span<const size_t> offsets)
    : program_(static_cast<const LoadedProgram&>(*launch.executable)),
      info_(program_.kernels()[launch.kernel]),
      first_(first),
      offsets_(offsets),
      compile_nanoseconds_(guess_compile_nanoseconds(first)) {
  best_ = general_ = &candidates_.emplace_back(Candidate{{split(settings().tactics, ' ')}, &first});
  for (const std::string& move : split(first.moves, ' ')) {
    if (!move.starts_with(value_move)) continue;
    const uint32_t offset = std::strtoul(move.c_str() + value_move.size(), nullptr, 10);
    watched_.emplace_back().first = {offset, word_at(launch, offset)};
  }
  if (settings().tunes()) {
    restore();
  } else {
    next_look_ = UINT64_MAX;
  }
}

uint32_t Tuner::word_at(const Launch& launch, uint32_t offset) const {
  const size_t argument = std::ranges::upper_bound(offsets_, offset) - offsets_.begin() - 1;
  uint32_t word = 0;
  std::memcpy(&word, &launch.values[launch.arguments[argument].position + offset - offsets_[argument]],
              sizeof word);
  return word;
}

std::vector<KnownWord> Tuner::steady_words() const {
  std::vector<KnownWord> words;
  for (const Watched& each : watched_)
    if (!each.has_changed.load(relaxed)) words.push_back(each.first);
  return words;
}

// Null if the code could not take the place of the first.
std::unique_ptr<LoadedKernel> Tuner::make(const Tactics& tactics) const {
  Variant variant = first_.code.assumes;
  variant.known_words.insert(variant.known_words.end(), tactics.values.begin(), tactics.values.end());
  try {
    auto kernel = program_.load(info_, variant, tactics.for_compiler(), true);
    if (kernel->code.ignores_groups || !first_.code.ignores_groups) return kernel;
  } catch (const std::exception& error) {
    log(Topic::tuning, "%s: %s", info_.name.c_str(), error.what());
  }
  return nullptr;
}

void Tuner::restore() {
  const auto stored = program_.tuning_entry(info_, first_.code.assumes).find<TuningRecord>();
  if (!stored) return;
  const auto candidate = [&](const Tactics& tactics) {
    const Candidate* found = find(tactics);
    return found ? found : add(tactics, make(tactics));
  };
  const Candidate* general = candidate(stored->general);
  const Candidate* best = candidate(stored->best);
  if (!general || !best) return;
  record_ = *stored;
  general_ = general;
  best_ = best;
}

// Also makes one whose code is at hand.
const Candidate* Tuner::find(const Tactics& tactics) {
  const Candidate* with_code = nullptr;
  for (const Candidate& each : candidates_) {
    if (each.tactics == tactics) return &each;
    if (each.tactics.values == tactics.values && each.tactics.for_compiler() == tactics.for_compiler())
      with_code = &each;
  }
  return with_code ? &candidates_.emplace_back(Candidate{tactics, with_code->kernel}) : nullptr;
}

const Candidate* Tuner::add(const Tactics& tactics, std::unique_ptr<LoadedKernel> kernel) {
  if (!kernel) return nullptr;
  return &candidates_.emplace_back(Candidate{tactics, kernels_.emplace_back(std::move(kernel)).get()});
}

Contestants Tuner::choose(const Launch& launch) {
  const auto holds = [&](const KnownWord& word) { return word_at(launch, word.offset) == word.value; };
  for (Watched& each : watched_)
    if (!each.has_changed.load(relaxed) && !holds(each.first)) each.has_changed.store(true, relaxed);
  const auto serves = [&](const Candidate* each) { return std::ranges::all_of(each->tactics.values, holds); };
  const Candidate* best = best_;
  if (!serves(best)) return {general_};
  const Candidate* rival = rival_;
  return {best, rival && rival != best && serves(rival) ? rival : nullptr};
}

uint64_t Tuner::count_launch(unsigned threads) {
  threads_.store(threads, relaxed);
  return launches_.fetch_add(1, relaxed);
}

uint64_t Tuner::credit() const {
  const uint64_t earned = earned_.load(relaxed);
  const uint64_t allowed = std::min(earned / 2, eager_nanoseconds + earned / 10);
  return allowed - std::min(allowed, spent_);
}

void Tuner::earn(const Launch& launch, uint64_t nanoseconds, uint64_t units) {
  const uint64_t earned = earned_.fetch_add(nanoseconds, relaxed) + nanoseconds;
  if (earned < next_look_.load(relaxed)) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  next_look_.store(earned + earned / 64 + millisecond / 2, relaxed);
  try {
    if (!is_compiling_) drop_stale_values();
    if (rival_ && earned > deadline_) end_trial(false);
    if (!rival_ && !is_compiling_) seek_rival(launch, nanoseconds / units);
  } catch (const std::exception&) {
    next_look_ = UINT64_MAX;  // the launch needs what memory and threads are left more
  }
}

void Tuner::drop_stale_values() {
  const std::vector<KnownWord> steady = steady_words();
  const auto is_stale = [&](const Candidate* each) {
    return each && std::ranges::any_of(each->tactics.values, [&](const KnownWord& word) {
             return std::ranges::find(steady, word) == steady.end();
           });
  };
  if (!is_stale(best_) && !is_stale(rival_)) return;
  rival_ = nullptr;
  if (!is_stale(best_)) return;
  // What was won on top of them must be won again.
  for (const std::string& move : record_.best.moves) record_.retry_after.erase(move);
  best_ = general_.load();
  record_.best = record_.general;
}

std::vector<std::string> Tuner::offered_moves(const Launch& launch) const {
  const LoadedKernel& best = *best_.load()->kernel;
  std::vector<std::string> moves;
  if (first_.code.ignores_groups && has_strips(launch.range.global, best.code.step) &&
      launches_.load(relaxed) > 1) {
    for (const size_t width : strip_widths)
      if (width != usual_strip_width(best)) moves.push_back(std::string(strip_move) + std::to_string(width));
  }
  if (threads_.load(relaxed) > 1) moves.emplace_back(one_thread_move);
  for (const std::string& move : split(compiler_available() ? best.moves : "", ' '))
    moves.push_back(move.starts_with(value_move) ? std::string(values_move) : move);
  // A small count lets loops unroll, and turns gathers into shuffles.
  const auto is_small = [](const KnownWord& word) {
    return word.value > 0 && word.value <= most_small_value;
  };
  if (const auto values = std::ranges::find(moves, values_move);
      values != moves.end() && std::ranges::any_of(steady_words(), is_small))
    std::rotate(moves.begin(), values, values + 1);
  return moves;
}

// The time that a bad rival may lose before it is found out.
uint64_t Tuner::risk_of(const std::string& move, uint64_t unit_nanoseconds) const {
  constexpr uint64_t samples = 8;
  const uint64_t launch = earned_.load(relaxed) / std::max<uint64_t>(launches_.load(relaxed), 1);
  if (move == one_thread_move) return samples * launch * threads_.load(relaxed);
  return needs_whole_launches(move) ? launch : samples * unit_nanoseconds;
}

void Tuner::seek_rival(const Launch& launch, uint64_t unit_nanoseconds) {
  const uint64_t earned = earned_.load(relaxed);
  for (const std::string& move : record_.due(offered_moves(launch), earned)) {
    Tactics tactics = record_.best.toggled(move);
    if (move == values_move && record_.best.values.empty()) {
      tactics.values = steady_words();
      if (tactics.values.empty()) continue;
    }
    if (credit() < risk_of(move, unit_nanoseconds)) continue;
    if (const Candidate* known = find(tactics)) return begin_trial(move, known);
    // Scalar code is quickly made.
    if (credit() >= compile_nanoseconds_ / (move.ends_with("lanes=none") ? 3 : 1))
      compile_rival(launch, move, tactics);
    return;
  }
}

void Tuner::compile_rival(const Launch& launch, const std::string& move, const Tactics& tactics) {
  // The program, and this tuner with it, outlives the thread.
  std::function<void()> compile = [this, move, tactics, program = launch.executable] {
    const uint64_t start = now();
    std::unique_ptr<LoadedKernel> kernel;
    {
      const ForkDelay delay;
      kernel = make(tactics);
    }
    compiling = 0;
    const std::lock_guard lock(mutex_);
    // It shared a processor with the kernel.
    spent_ += std::min(now() - start, 2 * compile_nanoseconds_);
    begin_trial(move, add(tactics, std::move(kernel)));
    is_compiling_ = false;
  };
  if (!claim_compiler()) return;
  try {
    start_thread("tandem-tuner", std::move(compile));
  } catch (...) {
    compiling = 0;
    throw;
  }
  is_compiling_ = true;
}

void Tuner::begin_trial(const std::string& move, const Candidate* rival) {
  if (!rival) {
    record_.retry_after[move] = UINT64_MAX;
    return;
  }
  move_ = move;
  trial_ = {};
  // The launches on which it can be tried may have ended.
  deadline_ = 4 * earned_.load(relaxed) + eager_nanoseconds;
  rival_ = rival;
}

void Tuner::compare(const Contestants& contestants, const Timings& timings) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || contestants != Contestants{best_, rival_}) return;
  try {
    // Rounds grow with the kernel's life, so that a trial sees more than one phase of it.
    spent_ += trial_.add(timings, std::max(least_round_nanoseconds, earned_.load(relaxed) / 1024));
    const Trial::Outcome outcome = trial_.outcome();
    const bool is_too_dear =
        credit() == 0 && trial_.ratio() > 2 && timings.rival.nanoseconds > 10 * millisecond;
    if (outcome != Trial::Outcome::open || is_too_dear) end_trial(outcome == Trial::Outcome::won);
  } catch (const std::bad_alloc&) {
    rival_ = nullptr;
  }
}

void Tuner::end_trial(bool has_won) {
  const Candidate* rival = rival_.exchange(nullptr);
  log(Topic::tuning, "%s: %s %s, with %.2f of the time, after %.1f ms", info_.name.c_str(), move_.c_str(),
      has_won ? "wins" : "loses", trial_.ratio(), static_cast<double>(earned_) / millisecond);
  record_.postpone(move_, trial_.ratio(), earned_);
  if (has_won) {
    record_.best = rival->tactics;
    best_ = rival;
    if (rival->tactics.values.empty()) {
      record_.general = rival->tactics;
      general_ = rival;
    }
  }
  program_.tuning_entry(info_, first_.code.assumes).store(record_);
}

}  // namespace tandem::cpu
