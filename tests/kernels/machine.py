"""The state of a generated kernel when numpy runs it: all work-items in step, under a mask."""

from collections import namedtuple

import numpy as np

U32 = np.uint32
VARIABLES = 3
PRIVATE_WORDS = 8
MOST_ITEMS = 1280
LARGEST_GROUP = 256
INPUT_WORDS = 1 << 17
FIELDS = ["r.tag", "r.code", "r.pair[0]", "r.pair[1]"]

# `run` takes the mask of the items that run it, and gives those left.
Statement = namedtuple("Statement", "text run")


def signed(a):
    return a.astype(np.int32).astype(np.int64)


def wide(a):
    return a.astype(np.uint64)


def quotient(a, b):
    return np.sign(a) * (np.abs(a) // b)


def effect(text, action):
    def run(m, mask):
        action(m, mask)
        return mask

    return Statement(text, run)


def sequence(statements):
    def run(m, mask):
        for statement in statements:
            mask = statement.run(m, mask) if mask.any() else mask
        return mask

    return Statement("\n".join(s.text for s in statements), run)


def either(condition, first, second):
    def run(m, mask):
        taken = condition.value(m) != 0
        return first.run(m, mask & taken) | second.run(m, mask & ~taken)

    return Statement(f"if ({condition.text}) {{\n{first.text}\n}} else {{\n{second.text}\n}}", run)


class Machine:
    def __init__(self, launch, fields, words, counters, cells):
        shape = launch.global_size[::-1]
        position = [axis.ravel().astype(U32) for axis in np.indices(shape)[::-1]]
        self.count = position[0].size
        self.items = np.arange(self.count)
        self.words = words
        self.names = {f"u{i}": self.everywhere(value) for i, value in enumerate(launch.scalars)}
        for axis, at, size, local in zip("xyz", position, launch.global_size, launch.local_size):
            self.names |= {
                axis: at,
                f"l{axis}": at % U32(local),
                f"g{axis}": at // U32(local),
                f"n{axis}": self.everywhere(size),
            }
        (nx, ny, _), (sx, sy, sz) = launch.global_size, launch.local_size
        name = self.names
        name["id"] = self.items.astype(U32)
        name["(uint)get_global_id(0)"] = name["x"] + U32(launch.offset)
        name["lid"] = (name["lz"] * U32(sy) + name["ly"]) * U32(sx) + name["lx"]
        name["size"] = self.everywhere(sx * sy * sz)
        self.group = (name["gz"] * U32(ny // sy) + name["gy"]) * U32(nx // sx) + name["gx"]
        self.reset_variables()
        self.own, self.frame = None, 0  # with calls, a row of the words that each item can point to
        self.private = np.zeros((self.count, PRIVATE_WORDS), U32)
        self.local = np.zeros((self.group.max() + 1, sx * sy * sz), U32)
        self.out = np.zeros(self.count * fields, U32)
        self.counters = counters
        self.cells = cells
        self.arrays = {}  # the bytes of local and private arrays of cells
        self.jumped = {}  # the items that wait at each label

    def reset_variables(self):
        for i in range(VARIABLES):
            self.names[f"v{i}"] = self.everywhere(i)
        for i, component in enumerate("xyzw"):
            self.names[f"q.{component}"] = self.everywhere(i + 1)
        for field in FIELDS:
            self.names[field] = self.everywhere(0)

    def enter_frame(self, start):
        self.frame, self.private = start, self.own[:, start:][:, :PRIVATE_WORDS]

    def everywhere(self, value):
        return np.full(self.count, value, U32)

    def assign(self, name, value, mask):
        self.names[name] = np.where(mask, value, self.names.get(name, U32(0))).astype(U32)

    def jump(self, label, mask):
        self.jumped[label] = self.jumped.get(label, False) | mask

    def arrive(self, label, mask):
        return mask | self.jumped.pop(label, False)
