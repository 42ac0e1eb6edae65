"""Random pointers to words that a work-item owns, in any address space, and accesses through them.

A pointer's value is a column of the Machine's `own`. The word before it and the two after it are valid too.
"""

import numpy as np
from expressions import Expression, add_to, apply, constant
from machine import PRIVATE_WORDS, U32, effect

GENERIC = ""
# Where the arrays start in `own`. Each function's frame has `p`, and then `box.words`.
GLOBAL_START, LOCAL_START, FIRST_FRAME = 0, PRIVATE_WORDS, 2 * PRIVATE_WORDS
FRAME_WORDS = 2 * PRIVATE_WORDS
WINDOW_BYTES = 16
BOX = f"  struct {{ uchar tag; uint words[{PRIVATE_WORDS}]; }} box = {{0}};\n"


def into_array(random, make, space):
    name, start = {
        "global": ("own_global", lambda m: GLOBAL_START),
        "local": ("own_local", lambda m: LOCAL_START),
        "private": random.choice(
            [("p", lambda m: m.frame), ("box.words", lambda m: m.frame + PRIVATE_WORDS)]
        ),
    }[space]
    step = random.choice([constant(random.randrange(5)), make.small_uniform(), make.leaf()])
    offset = apply(f"{{}} % {PRIVATE_WORDS - 3} + 1", lambda a: a % (PRIVATE_WORDS - 3) + 1, step)
    return Expression(f"({name} + {offset.text})", lambda m: offset.value(m) + U32(start(m)))


def chosen(condition, space, first, second):
    return Expression(
        f"({condition.text} ? ({space} uint*){first.text} : ({space} uint*){second.text})",
        lambda m: np.where(condition.value(m), first.value(m), second.value(m)),
    )


def access_through(random, make, space, pointer):
    widths = 4 * [("uint", 4)] + [("uchar", 1)] + [("punned_ushort", 2), ("pair", 4)] * make.unit.may_pun
    kind, size = random.choice(widths)
    if size == 2:
        make.unit.define("typedef ushort OURS(, __attribute__((may_alias))) punned_ushort;")
    is_pair = kind == "pair"
    count = WINDOW_BYTES // size - is_pair
    step = random.choice([constant(random.randrange(count)), make.small_uniform(), make.leaf()])
    index = f"(int)({step.text} % {count}) - {4 // size}"
    address = f"({space} {'uint' if is_pair else kind}*){pointer.text} + ({index})"

    def locate(m):
        at = (pointer.value(m).astype(int) - 1) * (4 // size) + step.value(m) % count
        return m.own.view(f"u{size}"), at

    def load(m):
        memory, at = locate(m)
        return memory[m.items, at].astype(U32) ^ (memory[m.items, at + 1] >> 1 if is_pair else U32(0))

    if random.random() < 0.4:
        pair = f"vload2(0, {address})"
        text = f"{pair}.x ^ {pair}.y >> 1" if is_pair else f"*({address})"
        return add_to(make.variable(), Expression(text, load))
    value, adds = make.any(1), not is_pair and random.random() < 0.6

    def store(m, mask):
        (memory, at), new = locate(m), value.value(m) + (load(m) if adds else U32(0))
        memory[m.items[mask], at[mask]] = new[mask].astype(memory.dtype)
        if is_pair:
            memory[m.items[mask], at[mask] + 1] = ~new[mask]

    text = f"vstore2((uint2)(w, ~w), 0, {address})" if is_pair else f"*({address}) {'+' * adds}= w"
    return effect(f"{{ uint w = {value.text}; {text}; }}", store)
