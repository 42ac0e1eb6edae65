// Running a kernel in the logic.
#pragma once

#include "core/command.hpp"
#include "devices/xillybus/manifest.hpp"
#include "devices/xillybus/parameters.hpp"
#include "devices/xillybus/shell.hpp"

namespace tandem::xillybus {

// Generated logic takes it that no position in a buffer overflows an int.
inline constexpr uint64_t position_limit = uint64_t{1} << 31;

inline constexpr size_t max_group_size = 4096;
inline constexpr size_t default_group_limit = 256;

// One row, unless the logic runs the whole range or none of it.
Range range_in_logic(const LogicKernel& kernel, Range range);

// Fails unless the logic would give what the kernel's source does.
void check_launch(const LogicKernel& kernel, const Launch& launch);
// Tells the core which bytes of each argument the logic reads and writes.
void narrow_arguments(const LogicKernel& kernel, Launch& launch);

// Where a stream starts in its buffer, and how many bytes its work-items have. Both may reach outside.
int64_t stream_start(const StreamLayout& layout, const Launch& launch);
uint64_t stream_bytes(const StreamLayout& layout, const Range& range);
int64_t field_start(const Field& field, const Launch& launch);

void run_in_shell(Shell& shell, const LogicKernel& kernel, const Launch& launch);

// Fails if no work-item ends, and no page is new, for that long.
void run_in_engine(Shell& shell, const LogicKernel& kernel, const Launch& launch,
                   std::chrono::milliseconds patience);
// In work-items, if they lie in one row.
size_t largest_group(const LogicKernel& kernel);
// The one that the launch has, or else the one that it will be given.
Size3 group_size(const LogicKernel& kernel, const Range& range);
// The tiles whose work-items must be under way together.
uint64_t tiles_together(const LogicEngine& engine, const Size3& group);

// The shell is null if the board has none.
void run_plain(Shell* shell, const Parameters& parameters, const LogicKernel& kernel, const Launch& launch);
// Fails unless the kernel's files open and its logic passes the manifest's test. Returns if it is simulated.
bool test_plain(const Parameters& parameters, const LogicKernel& kernel);

}  // namespace tandem::xillybus
