"""Random calls of sub-group functions. The result of each depends on the mask of the items that make it."""

from collections import namedtuple

import numpy as np
from machine import U32

Collective = namedtuple("Collective", "text run")

OPERATIONS = {
    "add": (np.add, 0),
    "mul": (np.multiply, 1),
    "min": (np.minimum, 2**32 - 1),
    "max": (np.maximum, 0),
    "xor": (np.bitwise_xor, 0),
    "and": (np.bitwise_and, 2**32 - 1),
}


def random_collective(random, size, value):
    """The functions here take arrays with a row for each sub-group: values, and which lanes are active."""
    name, (operation, identity) = random.choice(list(OPERATIONS.items()))
    cluster, distance = min(size, random.choice([1, 2, 4, 8])), random.randrange(size)
    lanes = np.arange(size)

    def scan(x, active):
        return operation.accumulate(np.where(active, x, U32(identity)), axis=1, dtype=U32)

    def reduce(x, active, span):
        totals = scan(x.reshape(-1, span), active.reshape(-1, span))[:, -1]
        return np.repeat(totals, span).reshape(x.shape)

    def ballot(votes):
        bits = (votes.astype(np.uint64) << lanes.astype(np.uint64)).sum(axis=1, keepdims=True)
        return bits.astype(U32) + U32(3) * (bits >> np.uint64(32)).astype(U32)

    def pick(x, sources):
        return np.take_along_axis(x, sources, axis=1)

    def fetch(x, active, sources):
        sources = np.broadcast_to(sources, x.shape)
        return np.where(pick(active, sources), pick(x, sources), U32(0))

    def from_active(call, source):
        there = f"sub_group_ballot_bit_extract(sub_group_ballot(1), {source})"
        return f"select(0u, {call}, (uint){there})"

    lane = "get_sub_group_local_id()"
    text, function = random.choice(
        [
            (f"sub_group_non_uniform_reduce_{name}(X)", lambda x, a: reduce(x, a, size)),
            (f"sub_group_clustered_reduce_{name}(X, {cluster})", lambda x, a: reduce(x, a, cluster)),
            (f"sub_group_non_uniform_scan_inclusive_{name}(X)", scan),
            (
                f"sub_group_non_uniform_scan_exclusive_{name}(X)",
                lambda x, a: np.c_[np.full(len(x), identity, U32), scan(x, a)[:, :-1]],
            ),
            ("fold(sub_group_ballot(X & 1))", lambda x, a: ballot(a & (x & 1 == 1))),
            ("sub_group_broadcast_first(X)", lambda x, a: pick(x, a.argmax(axis=1)[:, None])),
            ("sub_group_elect()", lambda x, a: lanes == a.argmax(axis=1)[:, None]),
            (
                from_active(f"sub_group_shuffle_xor(X, {distance})", f"{lane} ^ {distance}"),
                lambda x, a: fetch(x, a, lanes ^ distance),
            ),
            (
                from_active(f"sub_group_shuffle(X, X % {size})", f"X % {size}"),
                lambda x, a: fetch(x, a, x.astype(np.int64) % size),
            ),
            (f"in[get_sub_group_id() * {size} + {lane}]", None),
        ]
    )

    def run(m, mask):
        item = m.names["lid"]
        if not function:
            return m.words[item]
        rows = -(-int(m.names["size"][0]) // size)
        at = m.group * rows + item // size, item % size
        x = np.zeros(((m.group.max() + 1) * rows, size), U32)
        active = np.zeros(x.shape, bool)
        x[at], active[at] = value.value(m), mask
        return np.broadcast_to(function(x, active), x.shape)[at].astype(U32)

    return Collective(text.replace("X", f"({value.text})"), run)
