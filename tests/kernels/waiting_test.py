"""Kernels whose work-items wait for each other or for the host."""

import time
import unittest

import numpy as np
import pyopencl as cl
from launching import QUEUE, run
from numpy.testing import assert_array_equal

LOCK = "while (atomic_cmpxchg(lock, 0, 1) != 0) {}"


class Locks(unittest.TestCase):
    def tickets(self, body):
        """Each item must get its own ticket. Gives what else the items found."""
        state, tickets, found = np.zeros(2, np.int32), np.zeros(192, np.int32), np.zeros(192, np.int32)
        source = f"""kernel void k(volatile global int* lock, global int* tickets, global int* found) {{
            int i = get_global_id(0), ticket; global int* next = (global int*)lock + 1;
            {body}
            tickets[i] = ticket; }}"""
        run(source, tickets.shape, (48,), state, tickets, found)
        assert_array_equal(np.sort(tickets), np.arange(192), body)
        return tickets, found

    TAKE = f"""{LOCK} mem_fence(CLK_GLOBAL_MEM_FENCE); ticket = (*next)++;
               mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(lock, 0);"""

    def test_what_was_read_under_a_lock_crosses_a_barrier(self):
        self.tickets(f"{self.TAKE} barrier(CLK_GLOBAL_MEM_FENCE);")

    def test_sub_groups_meet_before_and_after_a_lock(self):
        tickets, found = self.tickets(
            f"""int before = sub_group_reduce_add(i); {self.TAKE}
                found[i] = before + sub_group_reduce_add(ticket);"""
        )
        assert_array_equal(found, np.repeat((tickets + np.arange(192)).reshape(-1, 16).sum(axis=1), 16))

    def test_a_lock_in_a_loop_with_a_divergent_sub_group_function(self):
        _, found = self.tickets(
            f"""for (int round = 0; round < 4; ++round) {{
                  if (i % 4 != round) continue;
                  {self.TAKE}
                  found[i] = sub_group_non_uniform_reduce_add(round + 1);
                }}"""
        )
        assert_array_equal(found, 4 * (np.arange(192) % 4 + 1))

    def test_a_lock_without_fences_guards_plain_memory(self):
        for take, give in (
            (LOCK, "atomic_xchg(lock, 0);"),
            ("while (atomic_or(lock, 1)) {}", "*lock = 0;"),
        ):
            total = np.zeros(1, np.int32)
            source = f"""kernel void k(volatile global int* lock, global int* total, int n) {{
                for (int round = 0; round < n; ++round) {{ {take} *total += 1; {give} }} }}"""
            run(source, (4,), (1,), np.zeros(2, np.int32), total, np.int32(200_000))
            self.assertEqual(total[0], 800_000)

    def test_a_lock_in_functions_that_are_not_to_be_inlined(self):
        state = np.zeros(2, np.int32)
        source = """__attribute__((noinline)) void take(global atomic_int* lock) {
              int seen; do { seen = 0; atomic_compare_exchange_strong(lock, &seen, 1); } while (seen); }
            __attribute__((noinline)) void give(global atomic_int* lock) { atomic_store(lock, 0); }
            kernel void k(global atomic_int* lock) { take(lock); ++((global int*)lock)[1]; give(lock); }"""
        run(source, (256,), (64,), state, options="-cl-std=CL3.0")
        assert_array_equal(state, [0, 256])

    def test_ticket_lock_in_local_memory(self):
        for serving, wait in (("volatile local", ""), ("local", "mem_fence(CLK_LOCAL_MEM_FENCE)")):
            self.tickets(
                f"""{serving} int serving; local int drawn;
                    if (get_local_id(0) == 0) serving = drawn = 0;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    int mine = atomic_inc(&drawn);
                    while (serving != mine) {wait};
                    ticket = get_group_id(0) * 48 + mine;
                    serving = mine + 1;"""
            )


class Turns(unittest.TestCase):
    def test_each_item_waits_for_the_next(self):
        for space, flags in (("local", "shared"), ("global", "chain + get_group_id(0) * 41")):
            chain, out = np.zeros(3 * 41, np.int32), np.zeros(120, np.int32)
            source = f"""kernel void k(global int* chain, global int* out) {{
                local int shared[41]; volatile {space} int* flags = {flags};
                    int at = get_local_id(0), kept[4];
                flags[at] = 0; flags[40] = 1; kept[at % 4] = at;
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                while (!atomic_or(flags + at + 1, 0)) {{}}
                flags[at] = flags[at + 1] + 1;
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                out[get_global_id(0)] = flags[39 - at] + kept[(at + out[get_global_id(0)]) % 4]; }}"""
            run(source, out.shape, (40,), chain, out)
            assert_array_equal(out, 2 + 2 * (np.arange(120) % 40), space)

    def test_items_that_know_only_their_global_ids(self):
        flags = np.zeros(66, np.int32)
        flags[[32, 65]] = 1
        source = """kernel void k(volatile global int* flags) {
            int at = get_global_id(0) + get_global_id(0) / 32;
            while (!flags[at + 1]) {}
            flags[at] = flags[at + 1] + 1; }"""
        run(source, (64,), (32,), flags)
        assert_array_equal(flags, np.tile(np.arange(33, 0, -1), 2))

    def test_sub_groups_hand_a_value_back_and_forth(self):
        for wait in (
            "while (sub_group_any(atomic_or(&turn, 0) != mine)) {}",
            "if (sub_group_elect()) while (atomic_or(&turn, 0) != mine) {}",
        ):
            out = np.zeros(96, np.int32)
            source = f"""kernel void k(global int* out, int n) {{
                volatile local int turn, value; turn = value = 0; int sum = 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int round = 0; round < n; ++round) {{
                  int mine = 3 * round + 2 - get_sub_group_id();
                  {wait}
                  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
                  sum += sub_group_reduce_add(value + round);
                  if (sub_group_elect()) {{ value += 1; atomic_inc(&turn); }}
                }}
                out[get_global_id(0)] = sum; }}"""
            run(source, out.shape, (48,), out, np.int32(5))
            first = 2 - np.arange(96) % 48 // 16
            assert_array_equal(out, sum(16 * (4 * round + first) for round in range(5)), wait)


class Host(unittest.TestCase):
    def test_sees_all_additions_while_the_kernel_waits(self):
        flags = cl.svm_mem_flags
        atomic = flags.READ_WRITE | flags.SVM_FINE_GRAIN_BUFFER | flags.SVM_ATOMICS
        for order in ("acq_rel", "relaxed"):
            counts, done, resume = (cl.svm_empty(QUEUE.context, atomic, n, np.int32) for n in (8, 1, 1))
            counts[:] = done[:] = resume[:] = 0
            source = f"""kernel void k(global atomic_int* counts, global atomic_int* done,
                global atomic_int* resume) {{
                atomic_fetch_add_explicit(counts + get_global_id(0) % 8, 1, memory_order_relaxed);
                if (atomic_fetch_add_explicit(done, 1, memory_order_{order}) == 9999)
                  while (!atomic_load_explicit(resume, memory_order_relaxed)) {{}} }}"""
            kernel = cl.Program(QUEUE.context, source).build("-cl-std=CL3.0").k
            launch = kernel(QUEUE, (10_000,), None, *map(cl.SVM, (counts, done, resume)))
            QUEUE.flush()
            while done[0] != 10_000:
                time.sleep(0.001)
            seen = counts.copy()
            resume[0] = 1
            launch.wait()
            assert_array_equal(seen, 1250)


class SubGroupLoops(unittest.TestCase):
    LOOPS = (
        "for (;;) { if (key != sub_group_broadcast_first(key)) continue; n = COUNT; break; }",
        "while (1) { int top = sub_group_broadcast_first(key); if (key != top) continue; n = COUNT; break; }",
        "do { if (key != sub_group_broadcast_first(key)) continue; n = COUNT; break; } while (1);",
    )

    def counts(self, prelude, body):
        out = np.zeros(32, np.int32)
        source = f"""#define COUNT sub_group_non_uniform_reduce_add(1)
            {prelude}
            kernel void k(global int* out) {{ int key = get_global_id(0) % 4, n;
                {body} out[get_global_id(0)] = n; }}"""
        run(source, out.shape, (32,), out)
        return out

    def test_a_macro_changes_nothing(self):
        for loop in self.LOOPS:
            assert_array_equal(self.counts("", loop), 4, loop)
            assert_array_equal(self.counts(f"#define LOOP {loop}", "LOOP"), 4, loop)

    def test_a_call_after_the_loop_sees_all(self):
        loop = "for (;;) { if (key != sub_group_broadcast_first(key)) continue; break; } n = COUNT;"
        assert_array_equal(self.counts(f"#define LOOP {loop}", "LOOP"), 16)
