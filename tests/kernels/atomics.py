"""Random atomic statements whose effect does not depend on the order of the work-items."""

import numpy as np
from expressions import apply
from machine import COUNTERS, U32, effect

BINS = 8  # the first counters; then one for each of EXTREMES, and two for tickets
EXTREMES = [
    ("atomic_max(&counters[{}], {})", np.maximum, U32),
    ("atomic_min(&counters[{}], {})", np.minimum, U32),
    ("atomic_max((global int*)&counters[{}], (int){})", np.maximum, np.int32),
    ("atomic_min((global int*)&counters[{}], (int){})", np.minimum, np.int32),
    ("atomic_and(&counters[{}], {})", np.bitwise_and, U32),
    ("atomic_or(&counters[{}], {})", np.bitwise_or, U32),
    ("atomic_xor(&counters[{}], {})", np.bitwise_xor, U32),
]


def add_to_bin(random, make):
    name, operation = random.choice([("add", np.add), ("add", np.add), ("sub", np.subtract)])
    index = apply(f"{{}} % {BINS}", lambda a: a % BINS, random.choice([make.small_uniform(), make.leaf()]))
    value = make.any(1)
    return effect(
        f"atomic_{name}(&counters[{index.text}], {value.text});",
        lambda m, mask: operation.at(m.counters, index.value(m)[mask], value.value(m)[mask]),
    )


def combine(random, make):
    number = random.randrange(len(EXTREMES))
    pattern, operation, kind = EXTREMES[number]
    # Values that share their top bits tell a wrong identity from the right one.
    shaping, function = random.choice(
        [("{}", np.copy), ("{} >> 2", lambda a: a >> 2), ("{} | 0xc0000000", lambda a: a | U32(0xC0000000))]
    )
    value = apply(shaping, function, make.any(1))

    def action(m, mask):
        values = value.value(m)[mask].view(kind)
        operation.at(m.counters.view(kind), np.full(values.size, BINS + number), values)

    return effect(pattern.format(BINS + number, value.text) + ";", action)


def draw_tickets(random, make):
    def action(m, mask):
        tickets = m.counters[-1] + np.arange(mask.sum(), dtype=U32)
        m.counters[-2:] += U32([(tickets * tickets).sum(dtype=U32), tickets.size])

    return effect(
        f"{{ uint t = atomic_inc(&counters[{COUNTERS - 1}]);"
        f" atomic_add(&counters[{COUNTERS - 2}], t * t); }}",
        action,
    )


def random_atomic(random, make):
    return random.choice([add_to_bin, combine, combine, draw_tickets])(random, make)


def first_counters():
    """Each extreme starts where the first value can move it."""
    return U32([0] * BINS + [0, 2**32 - 1, 2**31, 2**31 - 1, 2**32 - 1, 0, 0] + [0, 0])
