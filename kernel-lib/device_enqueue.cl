// Device-side enqueue. The host does the work, in lib/devices/cpu/host_calls.cpp. Queues and events are words, of which
// zero is none, and the front end has replaced each block's function by the name of a kernel.

#include "builtin.h"

int __tandem_host_enqueue_block(size_t queue, const ndrange_t* range, uint wait_count, const void* waits, void* done,
                                const void* name, const void* captures, uint bytes, uint alignment, uint local_count,
                                const size_t* local_bytes);
int __tandem_host_enqueue_marker(size_t queue, uint wait_count, const void* waits, void* done);
uint __tandem_host_block_group_size(const void* name, const ndrange_t* range);
size_t __tandem_host_default_queue(void);
size_t __tandem_host_create_event(void);
int __tandem_host_count_event(size_t event, int references);
void __tandem_host_set_event(size_t event, int status);
void __tandem_host_time_event(size_t event, void* times);

// The compiler replaces these calls by their arguments.
BUILTIN size_t __tandem_unwrap(queue_t);
BUILTIN size_t __tandem_unwrap(clk_event_t);
queue_t __tandem_unwrap_to_queue(size_t);
clk_event_t __tandem_unwrap_to_event(size_t);

// Clang turns enqueue_kernel into these four. A block starts with its size and its alignment.
int __enqueue_kernel_events_varargs(queue_t queue, int flags, private ndrange_t* range, uint wait_count, void* waits,
                                    void* done, void* name, void* block, uint local_count,
                                    private size_t* local_bytes) {
  const uint* header = block;
  return __tandem_host_enqueue_block(__tandem_unwrap(queue), range, wait_count, waits, done, name, block, header[0],
                                     header[1], local_count, local_bytes);
}

int __enqueue_kernel_basic_events(queue_t queue, int flags, private ndrange_t* range, uint wait_count, void* waits,
                                  void* done, void* name, void* block) {
  return __enqueue_kernel_events_varargs(queue, flags, range, wait_count, waits, done, name, block, 0, NULL);
}

int __enqueue_kernel_varargs(queue_t queue, int flags, private ndrange_t* range, void* name, void* block,
                             uint local_count, private size_t* local_bytes) {
  return __enqueue_kernel_events_varargs(queue, flags, range, 0, NULL, NULL, name, block, local_count, local_bytes);
}

int __enqueue_kernel_basic(queue_t queue, int flags, private ndrange_t* range, void* name, void* block) {
  return __enqueue_kernel_varargs(queue, flags, range, name, block, 0, NULL);
}

// lib/binary/kernel_info.hpp's default_sub_group_size, since a block cannot ask for another.
enum { sub_group_size = 16 };

uint __get_kernel_work_group_size_impl(void* name, void* block) { return __tandem_host_block_group_size(name, NULL); }

uint __get_kernel_preferred_work_group_size_multiple_impl(void* name, void* block) {
  return min((uint)sub_group_size, __tandem_host_block_group_size(name, NULL));
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(private ndrange_t* range, void* name, void* block) {
  return sub_group_size;
}

uint __get_kernel_sub_group_count_for_ndrange_impl(private ndrange_t* range, void* name, void* block) {
  return (__tandem_host_block_group_size(name, range) + sub_group_size - 1) / sub_group_size;
}

BUILTIN int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t* waits, clk_event_t* done) {
  return __tandem_host_enqueue_marker(__tandem_unwrap(queue), wait_count, waits, done);
}

BUILTIN queue_t get_default_queue(void) { return __tandem_unwrap_to_queue(__tandem_host_default_queue()); }
queue_t __tandem_null_queue(void) { return __tandem_unwrap_to_queue(0); }
clk_event_t __tandem_null_event(void) { return __tandem_unwrap_to_event(0); }

BUILTIN clk_event_t create_user_event(void) { return __tandem_unwrap_to_event(__tandem_host_create_event()); }
BUILTIN void retain_event(clk_event_t event) { __tandem_host_count_event(__tandem_unwrap(event), 1); }
BUILTIN void release_event(clk_event_t event) { __tandem_host_count_event(__tandem_unwrap(event), -1); }
BUILTIN bool is_valid_event(clk_event_t event) { return __tandem_host_count_event(__tandem_unwrap(event), 0); }

BUILTIN void set_user_event_status(clk_event_t event, int status) {
  __tandem_host_set_event(__tandem_unwrap(event), status);
}

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name, global void* times) {
  if (name == CLK_PROFILING_COMMAND_EXEC_TIME) __tandem_host_time_event(__tandem_unwrap(event), times);
}

BUILTIN ndrange_t ndrange_1D(size_t offset, size_t size, size_t group) {
  return (ndrange_t){1, {offset}, {size}, {group}};
}
BUILTIN ndrange_t ndrange_1D(size_t size, size_t group) { return (ndrange_t){1, {0}, {size}, {group}}; }
BUILTIN ndrange_t ndrange_1D(size_t size) { return (ndrange_t){1, {0}, {size}, {0}}; }

#define SIZES_2(sizes) {sizes[0], sizes[1]}
#define SIZES_3(sizes) {sizes[0], sizes[1], sizes[2]}
#define RANGES(N)                                                                                                  \
  BUILTIN ndrange_t ndrange_##N##D(private const size_t* offset, private const size_t* size,                     \
                                   private const size_t* group) {                                                  \
    return (ndrange_t){N, SIZES_##N(offset), SIZES_##N(size), SIZES_##N(group)};                                   \
  }                                                                                                                \
  BUILTIN ndrange_t ndrange_##N##D(private const size_t* size, private const size_t* group) {                      \
    return (ndrange_t){N, {0}, SIZES_##N(size), SIZES_##N(group)};                                                 \
  }                                                                                                                \
  BUILTIN ndrange_t ndrange_##N##D(private const size_t* size) { return (ndrange_t){N, {0}, SIZES_##N(size), {0}}; }
RANGES(2)
RANGES(3)
