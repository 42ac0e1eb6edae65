"""Random `uint` expressions, each as OpenCL C and as a function of the Machine."""

from collections import namedtuple

import numpy as np
from machine import (
    FIELDS,
    INPUT_WORDS,
    PRIVATE_WORDS,
    U32,
    VARIABLES,
    Statement,
    effect,
    quotient,
    signed,
    wide,
)
from overflow import WRAPPING_COMPARISONS, WRAPPING_INDICES, WRAPPING_OPERATIONS

Expression = namedtuple("Expression", "text value")


def records(words, indices):
    """The fields of these `record`s, in the order of FIELDS."""
    triples = words[3 * indices[:, None] + np.arange(3)]
    return np.c_[triples[:, 0] & 255, triples[:, 0] >> 16, triples[:, 1:]]


OPERATIONS = [
    ("{} + {}", np.add),
    ("{} - {}", np.subtract),
    ("{} * {}", np.multiply),
    ("{} ^ {}", np.bitwise_xor),
    ("{} & {}", np.bitwise_and),
    ("{} | {}", np.bitwise_or),
    ("min({}, {})", np.minimum),
    ("{} << {}", lambda a, b: a << (b & 31)),
    ("{} >> {}", lambda a, b: a >> (b & 31)),
    ("{} / ({} | 1)", lambda a, b: a // (b | 1)),
    ("{} % ({} | 1)", lambda a, b: a % (b | 1)),
    ("(int){} / (int)({} % 99 + 1)", lambda a, b: quotient(signed(a), signed(b % 99 + 1))),
    ("max((int){}, (int){})", lambda a, b: np.maximum(signed(a), signed(b))),
    ("(char){} + (ushort){}", lambda a, b: a.astype(np.int8).astype(np.int64) + b.astype(np.uint16)),
    ("(long)(int){} * {} >> 29", lambda a, b: signed(a) * b.astype(np.int64) >> 29),
    ("((ulong){} << 7) / ({} | 1)", lambda a, b: (wide(a) << np.uint64(7)) // wide(b | 1)),
    ("((ulong){} + {}) >> 1", lambda a, b: (wide(a) + wide(b)) >> np.uint64(1)),
    ("(float)({} & 1023) * 0.5f + (float)({} & 63)", lambda a, b: (a & 1023) // 2 + (b & 63)),
    ("as_uint(as_uchar4({}).wzyx) + {}", lambda a, b: a.byteswap() + b),
]
COMPARISONS = [
    ("{} < {}", np.less),
    ("{} >= {}", np.greater_equal),
    ("{} == {}", np.equal),
    ("{} != {}", np.not_equal),
    ("(int){} < (int){}", lambda a, b: signed(a) < signed(b)),
    ("({} ^ {}) & 1", lambda a, b: (a ^ b) & 1),
    ("({} + {}) % 7 < 2", lambda a, b: (a + b) % 7 < 2),
]
# Of a position a, a small uniform number k and a size n. All stay far below the size of the input.
INDICES = [
    ("{0}", lambda a, k, n: a),
    ("{0} + {1}", lambda a, k, n: a + k),
    ("{0} * 2 + 1", lambda a, k, n: a * 2 + 1),
    ("{0} * 3 + {1}", lambda a, k, n: a * 3 + k),
    ("{0} * {2} + {1}", lambda a, k, n: a * n + k),
    ("{1} * {2} + {0}", lambda a, k, n: k * n + a),
    ("9000 - {0}", lambda a, k, n: 9000 - a),
    ("clamp((int)({0} + {1}) - 3, 0, (int){2})", lambda a, k, n: np.clip(signed(a + k) - 3, 0, n)),
    ("({0} + {1}) % {2}", lambda a, k, n: (a + k) % n),
    ("{0} / {2}", lambda a, k, n: a // n),
    ("abs((int)({0} - {1}))", lambda a, k, n: np.abs(signed(a - k))),
    ("{0} < 99 ? {0} : abs_diff({0}, 197u)", lambda a, k, n: np.where(a < 99, a, np.abs(signed(a) - 197))),
    ("{0} ^ {1}", lambda a, k, n: a ^ k),
    ("(uchar)({0} + {1})", lambda a, k, n: (a + k) & 255),
    ("({0} >> 4) + ({0} & 31)", lambda a, k, n: (a >> 4) + (a & 31)),
    ("{1}", lambda a, k, n: k),
    ("(size_t){0} + {1}", lambda a, k, n: a + k),
    # These wrap in the middle of a vector, and are then extended.
    ("(char)({0} + {1}) + 128L", lambda a, k, n: (a + k + 128) & 255),
    ("((ulong)({0} - {1}) >> 20) + {1}", lambda a, k, n: ((a - k) >> 20) + k),
    ("((long)(int)({0} + {1} + 0x7fffffd0) >> 21) + 1024", lambda a, k, n: (a + k - U32(48)) >> 21),
    ("{0} > 0 ? {0} - 1 : {2}", lambda a, k, n: np.where(a, a - 1, n)),
]
VIEWS = [
    ("in[{}]", lambda words, i: words[i]),
    ("((global const uchar*)in)[{}]", lambda words, i: words.view(np.uint8)[i]),
    ("((global const short*)in)[{}]", lambda words, i: words.view(np.int16)[i]),
    ("((global const ulong*)in)[{}] >> 20", lambda words, i: words.view(np.uint64)[i] >> np.uint64(20)),
    ("fold(((global const uint4*)in)[{}])", lambda words, i: words.reshape(-1, 4)[i] @ U32([1, 3, 5, 7])),
    ("digest(((global const record*)in)[{}])", lambda words, i: records(words, i) @ U32([1, 3, 5, 7])),
    (
        "fold(vload3({}, in).xzyx)",
        lambda words, i: sum(words[3 * i + c] * U32(f) for c, f in enumerate((8, 5, 3))),
    ),
]


def apply(pattern, function, *operands):
    return Expression(
        f"((uint)({pattern.format(*(o.text for o in operands))}))",
        lambda m: np.asarray(function(*(o.value(m) for o in operands))).astype(U32),
    )


def named(name):
    return Expression(name, lambda m: m.names[name])


def constant(number):
    return Expression(f"{number}u", lambda m: m.everywhere(number))


def add_to(name, term):
    return effect(
        f"{name} += {term.text};", lambda m, mask: m.assign(name, m.names[name] + term.value(m), mask)
    )


def with_operands(a, b, body):
    return Statement(f"{{ uint a = {a.text}, b = {b.text}, sum = 0;\n{body.text} }}", body.run)


class Expressions:
    """`counters` are the names of the enclosing loops' counters, `positions` those of further ids."""

    def __init__(self, random, unit, uses_groups, positions=()):
        self.unit = unit
        self.random = random
        self.uses_groups = uses_groups
        self.counters = []
        self.positions = ["x", "x", "x", "y", "id", *["lx", "lid", "ly"] * uses_groups, *positions]

    def variable(self):
        return f"v{self.random.randrange(VARIABLES)}"

    def wraps(self):
        return "overflow" in self.unit.features and self.random.random() < 0.2

    def seed(self):
        """What people start generators and hashes from."""
        return self.random.choice(
            [self.position(), self.position(), named("(uint)get_global_id(0)"), self.leaf()]
        )

    def wrapping(self, depth):
        return apply(*self.random.choice(WRAPPING_OPERATIONS), self.seed(), self.any(depth - 1))

    def defined_by_option(self):
        name, number = self.unit.name("OPTION"), self.random.choice([0, 1, 3, 31, 255, 2**31, 0x9E3779B9])
        self.unit.options.append(f"-D{self.random.choice(['', ' '])}{name}={number}u")
        return constant(number)._replace(text=name)

    def small_uniform(self):
        """At most 40, and the same in a whole group."""
        names = ["u0", "u1"] + 3 * self.counters
        return (
            named(self.random.choice(names))
            if self.random.random() < 0.7
            else constant(self.random.randrange(20))
        )

    def uniform(self):
        if self.uses_groups and self.random.random() < 0.3:
            return apply("{} + {}", np.add, named(self.random.choice(["gx", "gy"])), self.small_uniform())
        return self.small_uniform()

    def position(self):
        return named(self.random.choice(self.positions))

    def index(self):
        if self.random.random() < 0.15:
            return apply(f"{{}} % {INPUT_WORDS // 8}", lambda a: a % (INPUT_WORDS // 8), self.any(1))
        size = self.random.choice([named("u2"), constant(17), constant(5)])
        pattern, function = self.random.choice(WRAPPING_INDICES if self.wraps() else INDICES)
        operands = self.position(), self.small_uniform(), size
        return Expression(
            pattern.format(*(o.text for o in operands)), apply(pattern, function, *operands).value
        )

    def load(self):
        pattern, read = self.random.choice(VIEWS + 3 * VIEWS[:1])
        index = self.index()
        return Expression(
            f"((uint)({pattern.format(index.text)}))", lambda m: read(m.words, index.value(m)).astype(U32)
        )

    def private_index(self):
        index = self.small_uniform() if self.random.random() < 0.5 else self.any(0)
        return apply(f"{{}} % {PRIVATE_WORDS}", lambda a: a % PRIVATE_WORDS, index)

    def leaf(self):
        kind = self.random.randrange(10)
        if kind < 4:
            return named(self.variable())
        if kind < 6:
            return self.position()
        if kind == 6:
            return apply("{}", lambda a: a, named(self.random.choice(["q.x", "q.y", "q.z", "q.w", *FIELDS])))
        if kind == 7:  # close to where 32 bits wrap
            return apply(
                "{} + {}", np.add, self.position(), constant(self.random.choice([2**31 - 20, 2**32 - 20]))
            )
        if kind == 8:
            return self.uniform()
        if self.random.random() < 0.3:
            return self.defined_by_option()
        return constant(self.random.choice([0, 1, 3, 31, 255, 2**31, 0x9E3779B9]))

    def any(self, depth=2):
        if depth and self.wraps():
            return self.wrapping(depth)
        kind = self.random.randrange(10) if depth else 0
        if kind < 2:
            return self.leaf()
        if kind < 4:
            return self.load()
        if kind == 4:
            index = self.private_index()
            return Expression(f"p[{index.text}]", lambda m: m.private[m.items, index.value(m)])
        if kind == 5:
            return apply("{} ? {} : {}", np.where, self.condition(), self.any(depth - 1), self.any(depth - 1))
        return apply(*self.random.choice(OPERATIONS), self.any(depth - 1), self.any(depth - 1))

    def condition(self, uniform=False):
        comparison = self.random.choice(COMPARISONS)
        kind = self.random.randrange(8)
        if uniform or kind == 0:
            return apply(*comparison, self.uniform(), self.uniform())
        if self.wraps():
            return apply(*self.random.choice(WRAPPING_COMPARISONS), self.seed(), self.leaf())
        if kind < 4:
            return apply(
                *comparison, self.position(), self.random.choice([self.uniform(), named("nx"), named("u2")])
            )
        if kind == 4:
            return apply("{} && {}", np.logical_and, self.condition(), self.condition())
        return apply(*comparison, self.any(1), self.leaf())
