"""Random atomic statements whose effect does not depend on the order of the work-items."""

import re

import numpy as np
from expressions import apply
from machine import U32, effect

BINS = 8  # the first counters; then one for each of EXTREMES, and those that are named below
EXTREMES = [
    ("max", np.maximum, "uint"),
    ("min", np.minimum, "uint"),
    ("max", np.maximum, "int"),
    ("min", np.minimum, "int"),
    ("and", np.bitwise_and, "uint"),
    ("or", np.bitwise_or, "uint"),
    ("xor", np.bitwise_xor, "uint"),
]
SQUARES, TICKETS, TOTAL, ARRIVED, SEEN = range(BINS + len(EXTREMES), BINS + len(EXTREMES) + 5)
LOCK, GUARDED = SEEN + 1, SEEN + 2
ORDERS = ["relaxed", "relaxed", "acquire", "release", "acq_rel", "seq_cst"]
# What may happen to a cell that one item owns. Each gives the cell's new value, and what it adds to `sum`.
OLD_ACCESSES = [
    ("*cell += a;", lambda cell, a: (cell + a, 0)),
    ("*cell = a;", lambda cell, a: (a, 0)),
    ("sum += *cell;", lambda cell, a: (cell, cell)),
    ("ADD;", lambda cell, a: (cell + a, 0)),
    ("sum += ADD;", lambda cell, a: (cell + a, cell)),
    ("sum += atomic_xchg(cell, a);", lambda cell, a: (a, cell)),
    ("sum += atomic_cmpxchg(cell, 0, a);", lambda cell, a: (np.where(cell, cell, a), cell)),
]
C11_ACCESSES = [
    ("sum += atomic_load_explicit(CELL, LOADING, SCOPE);", lambda cell, a: (cell, cell)),
    ("atomic_store_explicit(CELL, a, STORING, SCOPE);", lambda cell, a: (a, 0)),
    ("sum += atomic_exchange_explicit(CELL, a, ORDER, SCOPE);", lambda cell, a: (a, cell)),
    (
        "{ uint old = 0; while (!atomic_compare_exchange_weak_explicit("
        "CELL, &old, old * 3 + a, ORDER, memory_order_relaxed, SCOPE)); }",
        lambda cell, a: (cell * 3 + a, 0),
    ),
    (
        "{ uint old = 0; sum += atomic_compare_exchange_strong_explicit("
        "CELL, &old, a, ORDER, memory_order_relaxed, SCOPE); sum += old; }",
        lambda cell, a: (np.where(cell, cell, a), cell + (cell == 0)),
    ),
]


def update(random, unit, name, address, value, space="global", kind="uint"):
    """The text of a read-modify-write, in OpenCL 1.1's words or in C11's."""
    if not unit.has_c11_atomics or random.random() < 0.25:
        return f"atomic_{name}(({space} {kind}*){address}, ({kind}){value})"
    operands = f"({space} atomic_{kind}*){address}, ({kind}){value}"
    if random.random() < 0.2:
        return f"atomic_fetch_{name}({operands})"
    scope = "work_group" if space == "local" else "device"
    order = random.choice(ORDERS)
    return f"atomic_fetch_{name}_explicit({operands}, memory_order_{order}, memory_scope_{scope})"


def add_to_bin(random, make):
    name, operation = random.choice([("add", np.add), ("add", np.add), ("sub", np.subtract)])
    index = apply(f"{{}} % {BINS}", lambda a: a % BINS, random.choice([make.small_uniform(), make.leaf()]))
    value = make.any(1)
    return effect(
        update(random, make.unit, name, f"&counters[{index.text}]", value.text) + ";",
        lambda m, mask: operation.at(m.counters, index.value(m)[mask], value.value(m)[mask]),
    )


def combine(random, make):
    number = random.randrange(len(EXTREMES))
    name, operation, kind = EXTREMES[number]
    dtype = U32 if kind == "uint" else np.int32
    # Values that share their top bits tell a wrong identity from the right one.
    shaping, function = random.choice(
        [("{}", np.copy), ("{} >> 2", lambda a: a >> 2), ("{} | 0xc0000000", lambda a: a | U32(0xC0000000))]
    )
    value = apply(shaping, function, make.any(1))

    def action(m, mask):
        values = value.value(m)[mask].view(dtype)
        operation.at(m.counters.view(dtype), np.full(values.size, BINS + number), values)

    return effect(
        update(random, make.unit, name, f"&counters[{BINS + number}]", value.text, kind=kind) + ";", action
    )


def draw_tickets(random, make):
    def action(m, mask):
        tickets = m.counters[TICKETS] + np.arange(mask.sum(), dtype=U32)
        m.counters[[SQUARES, TICKETS]] += U32([(tickets * tickets).sum(dtype=U32), tickets.size])

    draw = random.choice(
        [f"atomic_inc(&counters[{TICKETS}])", update(random, make.unit, "add", f"&counters[{TICKETS}]", 1)]
    )
    return effect(f"{{ uint t = {draw}; atomic_add(&counters[{SQUARES}], t * t); }}", action)


def hand_over(make):
    """The item that arrives last sees what all have added. Each item must run this once."""
    value, scope = make.any(1), "memory_scope_device"
    total, arrived = (f"(global atomic_uint*)&counters[{number}]" for number in (TOTAL, ARRIVED))

    def action(m, mask):
        m.counters[[TOTAL, SEEN]], m.counters[ARRIVED] = value.value(m).sum(dtype=U32), m.count

    return effect(
        f"atomic_fetch_add_explicit({total}, {value.text}, memory_order_relaxed, {scope});\n"
        f"if (atomic_fetch_add_explicit({arrived}, 1, memory_order_acq_rel, {scope}) == nx * ny * nz - 1)\n"
        f"  counters[{SEEN}] = atomic_load_explicit({total}, memory_order_relaxed, {scope});",
        action,
    )


def update_under_lock(random, make):
    value, fence = make.any(1), "mem_fence(CLK_GLOBAL_MEM_FENCE);"
    take = f"atomic_cmpxchg(&counters[{LOCK}], 0, 1)"
    inside = f"{fence} counters[{GUARDED}] += a; {fence} atomic_xchg(&counters[{LOCK}], 0);"
    text = random.choice(
        [
            f"while ({take}); {inside}",
            f"for (bool done = false; !done;) if (!{take}) {{ {inside} done = true; }}",
        ]
    )
    return effect(
        f"{{ uint a = {value.text}; {text} }}",
        lambda m, mask: np.add.at(m.counters, np.full(mask.sum(), GUARDED), value.value(m)[mask]),
    )


def use_own_cell(kernel, place):
    random, make, unit = kernel.random, kernel.make, kernel.unit
    index, value, variable = kernel.own_index(random.randrange(kernel.fields)), make.any(1), make.variable()
    accesses = OLD_ACCESSES + C11_ACCESSES * (unit.has_c11_atomics and unit.may_pun)
    steps = random.choices(accesses, k=random.randint(2, 4))
    fences = ["mem_fence(CLK_GLOBAL_MEM_FENCE);", "write_mem_fence(CLK_GLOBAL_MEM_FENCE);"]
    fences += 3 * ["atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ORDER, SCOPE);"] * unit.has_c11_atomics
    words = {
        "ADD": lambda: update(random, unit, "add", "cell", "a"),
        "CELL": lambda: "(global atomic_uint*)cell",
        "ORDER": lambda: "memory_order_" + random.choice(ORDERS),
        "LOADING": lambda: "memory_order_" + random.choice(["relaxed", "acquire", "seq_cst"]),
        "STORING": lambda: "memory_order_" + random.choice(["relaxed", "release", "seq_cst"]),
        "SCOPE": lambda: "memory_scope_" + random.choice(["work_group", "device"]),
    }
    text = "\n".join(text + random.choice(fences) * (random.random() < 0.2) for text, _ in steps)
    text = re.sub("|".join(words), lambda word: words[word[0]](), text)

    def action(m, mask):
        at, a, total = index.value(m), value.value(m), m.names[variable]
        cell = m.out[at]
        for _, step in steps:
            cell, seen = step(cell, a)
            total = total + seen
        m.out[at[mask]] = cell[mask]
        m.assign(variable, total, mask)

    start = f"uint a = {value.text}, sum = 0; global uint* cell = &out[{index.text}];"
    return effect(f"{{ {start}\n{text}\n{variable} += sum; }}", action)


def random_atomic(random, make):
    return random.choice([add_to_bin, combine, combine, draw_tickets])(random, make)


def first_counters():
    """Each extreme starts where the first value can move it."""
    return U32([0] * BINS + [0, 2**32 - 1, 2**31, 2**31 - 1, 2**32 - 1, 0, 0] + [0] * 7)
