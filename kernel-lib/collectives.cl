// The work-group functions. Work-items leave their values in local memory, where the first combines them
// in a fixed order, so that a floating sum is the same however the group is vectorized.

#include "collectives.h"

HELPER size_t group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

enum { columns = 16 };
typedef Total Row __attribute__((ext_vector_type(columns), aligned(sizeof(Total))));

// Vectors are not promoted, and their arithmetic wraps.
HELPER Row combine(Operation operation, Row total, Row x) {
  if (operation == sum) return total + x;
  if (operation == product) return total * x;
#if JOIN(IS_REAL_, TYPE)
  return (operation == minimum ? x < total : x > total) || total != total ? x : total;
#else
  if (operation == bitwise_and) return total & x;
  if (operation == bitwise_or) return total | x;
  if (operation == bitwise_xor) return total ^ x;
  return (operation == minimum ? x < total : x > total) ? x : total;
#endif
}

// The values of whole rows, paired off, since steps that wait for each other would take most of the time.
HELPER Total total_of_rows(Operation operation, size_t count) {
  const local Row* rows = (const local Row*)values();
  Row total = rows[0];
  size_t i = 1;
  for (; i + 4 <= count; i += 4) {
    const Row four = combine(operation, combine(operation, rows[i], rows[i + 1]),
                             combine(operation, rows[i + 2], rows[i + 3]));
    total = combine(operation, total, four);
  }
  for (; i < count; ++i) total = combine(operation, total, rows[i]);
  total = combine(operation, total, total.s89abcdef89abcdef);
  total = combine(operation, total, total.s4567456745674567);
  total = combine(operation, total, total.s2323232323232323);
  return combine(operation, total.s0, total.s1);
}

HELPER T reduce(Operation operation, T x) {
  const size_t id = get_local_linear_id();
  values()[id] = x;
  __tandem_barrier();
  if (id == 0) {
    const size_t rows = group_size() / columns;
    Total total = rows ? total_of_rows(operation, rows) : values()[0];
    for (size_t i = rows ? rows * columns : 1; i < group_size(); ++i) total = combine(operation, total, values()[i]);
    *result() = (T)total;
  }
  __tandem_barrier();
  return *result();
}

HELPER T scan(Operation operation, bool is_inclusive, T x) {
  const size_t id = get_local_linear_id();
  values()[id] = x;
  __tandem_barrier();
  if (id == 0) {
    Total total = values()[0];
    if (!is_inclusive) values()[0] = identity(operation);
    size_t i = 1;
    // Only one step in four waits for the total, since floating steps are slow to follow each other.
    for (; IS_FLOATING && i + 4 <= group_size(); i += 4) {
      const Total one = values()[i];
      const Total two = combine(operation, one, values()[i + 1]);
      const Total three = combine(operation, two, values()[i + 2]);
      const Total next = combine(operation, total, combine(operation, three, values()[i + 3]));
      values()[i + !is_inclusive] = combine(operation, total, one);
      values()[i + !is_inclusive + 1] = combine(operation, total, two);
      values()[i + !is_inclusive + 2] = combine(operation, total, three);
      values()[is_inclusive ? i + 3 : i] = is_inclusive ? next : total;
      total = next;
    }
    for (; i < group_size(); ++i) {
      const Total next = combine(operation, total, values()[i]);
      values()[i] = is_inclusive ? next : total;
      total = next;
    }
  }
  __tandem_barrier();
  x = (T)values()[id];
  __tandem_barrier();  // the next function's values may be of another size, and overlap these
  return x;
}

HELPER T broadcast(T x, bool is_source) {
  __tandem_barrier();
  if (is_source) *result() = x;
  __tandem_barrier();
  return *result();
}

BUILTIN T work_group_broadcast(T x, size_t id) { return broadcast(x, get_local_linear_id() == id); }

BUILTIN T work_group_broadcast(T x, size_t id0, size_t id1) {
  return work_group_broadcast(x, id1 * get_local_size(0) + id0);
}

BUILTIN T work_group_broadcast(T x, size_t id0, size_t id1, size_t id2) {
  return work_group_broadcast(x, id0, id2 * get_local_size(1) + id1);
}
