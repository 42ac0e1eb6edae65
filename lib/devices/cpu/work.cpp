#include "devices/cpu/work.hpp"

#include <algorithm>

#include "core/platform.hpp"

namespace tandem::cpu {
namespace {

uint64_t steps_to_move(const Size3& extent) {
  constexpr uint64_t bytes_per_step = 8;
  constexpr uint64_t steps_per_row = 32;
  return (extent[0] / bytes_per_step + steps_per_row) * extent[1] * extent[2];
}

// A rectangle of bytes. A unit is a row, or a piece of a long one.
class RectangleWork : public Work {
 public:
  explicit RectangleWork(const Size3& extent) : extent_(extent), pieces_(divide_up(extent[0], piece_bytes)) {}

  uint64_t divide(unsigned) override { return pieces_ * extent_[1] * extent_[2]; }
  bool seems_brief() const override { return steps_to_move(extent_) <= tiny_steps; }

  void run(Batches& batches) override {
    while (const auto batch = batches.next()) {
      for (uint64_t unit = batch->first, end = unit + batch->count; unit < end;)
        unit += run_some(unit, end - unit);
    }
  }

 protected:
  virtual void run_part(const Size3& origin, const Size3& extent) = 0;

  static Span moved(const Span& span, const Pitch& pitch, const Size3& origin) {
    return {.host = span.host + origin[0] + origin[1] * pitch.row + origin[2] * pitch.slice};
  }

 private:
  static constexpr size_t piece_bytes = size_t{64} << 10;  // a multiple of every pattern's size

  // As many of the units as form a rectangle.
  size_t run_some(size_t unit, size_t limit) {
    const size_t piece = unit % pieces_;
    const size_t row = unit / pieces_;
    const Size3 origin{piece * piece_bytes, row % extent_[1], row / extent_[1]};
    if (pieces_ == 1) {
      const size_t rows = std::min(limit, extent_[1] - origin[1]);
      run_part(origin, {extent_[0], rows, 1});
      return rows;
    }
    const size_t count = std::min(limit, pieces_ - piece);
    run_part(origin, {std::min(count * piece_bytes, extent_[0] - origin[0]), 1, 1});
    return count;
  }

  Size3 extent_;
  size_t pieces_;
};

class CopyWork final : public RectangleWork {
 public:
  explicit CopyWork(const Copy& copy) : RectangleWork(copy.extent), copy_(copy) {}

 private:
  void run_part(const Size3& origin, const Size3& extent) override {
    copy_on_host({moved(copy_.from, copy_.from_pitch, origin), moved(copy_.to, copy_.to_pitch, origin),
                  extent, copy_.from_pitch, copy_.to_pitch});
  }

  const Copy& copy_;
};

class FillWork final : public RectangleWork {
 public:
  explicit FillWork(const Fill& fill) : RectangleWork(fill.extent), fill_(fill) {}

 private:
  void run_part(const Size3& origin, const Size3& extent) override {
    fill_on_host(
        {moved(fill_.to, fill_.pitch, origin), extent, fill_.pitch, fill_.pattern_size, fill_.pattern});
  }

  const Fill& fill_;
};

class CallWork final : public Work {
 public:
  explicit CallWork(const HostCall& call) : call_(call) {}
  uint64_t divide(unsigned) override { return 1; }
  void run(Batches& batches) override {
    while (batches.next()) call_.function();
  }

 private:
  const HostCall& call_;
};

class OneBatch final : public Batches {
 public:
  explicit OneBatch(uint64_t units) : batch_(Batch{0, units}) {}
  std::optional<Batch> next(uint64_t) override { return std::exchange(batch_, std::nullopt); }

 private:
  std::optional<Batch> batch_;
};

}  // namespace

WorkHandle work_of(Command& command) {
  if (auto* launch = std::get_if<Launch>(&command))
    return {static_cast<Work*>(launch->plan.get()), {.is_plan = true}};
  if (const auto* copy = std::get_if<Copy>(&command)) return WorkHandle(new CopyWork(*copy));
  if (const auto* fill = std::get_if<Fill>(&command)) return WorkHandle(new FillWork(*fill));
  return WorkHandle(new CallWork(std::get<HostCall>(command)));
}

void run_whole(Work& work) {
  OneBatch all(work.divide(1));
  work.run(all);
  work.conclude(0);
}

bool run_if_small(Task& task) {
  Command& command = task.command();
  const auto* copy = std::get_if<Copy>(&command);
  const auto* fill = std::get_if<Fill>(&command);
  const auto* launch = std::get_if<Launch>(&command);
  Work* work = launch ? static_cast<Work*>(launch->plan.get()) : nullptr;
  const uint64_t steps = work   ? work->most_steps()
                         : copy ? steps_to_move(copy->extent)
                         : fill ? steps_to_move(fill->extent)
                                : UINT64_MAX;
  const bool is_tiny = steps <= tiny_steps;
  const bool is_worth_sharing = !is_tiny && !(work && work->seems_brief());
  if (is_worth_sharing || !task.may_run_here(steps)) return false;

  task.begin();
  if (copy) copy_on_host(*copy);
  if (fill) fill_on_host(*fill);
  if (work) {
    OneBatch all(work->divide(1));
    const uint64_t start = is_tiny ? 0 : now();
    work->run(all);
    work->conclude(is_tiny ? 0 : now() - start);
  }
  task.finish();
  return true;
}

}  // namespace tandem::cpu
