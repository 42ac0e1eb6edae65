"""Random types for parameters and results. A value is made from one `uint`, and is read back as one."""

from collections import namedtuple

import numpy as np
from expressions import Expression
from machine import U32, signed, wide

# How a scalar is made from a `uint`, how it is read back, and what the two do together.
SCALARS = {
    "bool": ("{} & 2", "{}", lambda a: a >> 1 & 1),
    "char": ("{}", "{}", lambda a: a.astype(np.int8)),
    "uchar": ("{}", "{}", lambda a: a & 255),
    "short": ("{}", "{}", lambda a: a.astype(np.int16)),
    "ushort": ("{}", "{}", lambda a: a & 0xFFFF),
    "int": ("{}", "{} >> 1", lambda a: signed(a) >> 1),
    "uint": ("{}", "{}", lambda a: a),
    "long": ("(int){} * 65537L", "{} >> 20", lambda a: signed(a) * 65537 >> 20),
    "ulong": ("{} * 0x9e3779b9UL", "{} >> 24", lambda a: wide(a) * np.uint64(0x9E3779B9) >> np.uint64(24)),
    "half": ("{} & 1023", "{}", lambda a: a & 1023),
    "float": ("{} & 0xffff", "{}", lambda a: a & 0xFFFF),
    "double": ("{}", "{}", lambda a: a),
}
STRUCT_WORDS = 3


def spelled(base, width=1):
    suffix = str(width) * (width > 1)
    return f"OURS(half{suffix}, float{suffix})" if base == "half" else base + suffix


class Passed(namedtuple("Passed", "name parts has_words", defaults=[False])):
    """`parts` has the selector and the scalar type of each component."""

    def declare(self, variable, word):
        """`word` is the name of a `uint`."""
        text = f"{self.name} {variable};"
        for n, (selector, base) in enumerate(self.parts):
            text += (
                f" {variable}{selector} = ({spelled(base)})({SCALARS[base][0].format(f'({word} + {n})')});"
            )
        return text

    def read(self, variable, word):
        """`word` gives the `uint` that the variable was made from."""
        terms = [SCALARS[base][1].format(variable + selector) for selector, base in self.parts]

        def value(m):
            parts = [SCALARS[base][2](word(m) + U32(n)).astype(U32) for n, (_, base) in enumerate(self.parts)]
            return U32(range(1, 2 * len(parts), 2)) @ parts

        return Expression(" + ".join(f"{2 * n + 1} * (uint)({t})" for n, t in enumerate(terms)), value)


def random_plain(random, unit, widths):
    base = random.choice(list(SCALARS))
    width = 1 if base == "bool" else random.choice(widths)
    if base == "half":
        unit.define("#ifndef PEER\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif")
    return Passed(spelled(base, width), [(f".s{c:x}" * (width > 1), base) for c in range(width)])


def random_passed(random, unit):
    if random.random() < 0.75:
        return random_plain(random, unit, 10 * [1] + [2, 2, 3, 3, 4, 4, 8, 16])
    name, has_words = unit.name("passed"), random.random() < 0.5
    fields = [random_plain(random, unit, [1, 1, 1, 1, 2, 3]) for _ in range(random.randint(1, 3))]
    text = f"uint words[{STRUCT_WORDS}]; " * has_words
    text += " ".join(f"{field.name} f{n};" for n, field in enumerate(fields))
    unit.define(f"typedef struct {{ {text} }} {name};")
    parts = [(f".words[{n}]", "uint") for n in range(STRUCT_WORDS * has_words)]
    parts += [(f".f{n}{selector}", base) for n, field in enumerate(fields) for selector, base in field.parts]
    return Passed(name, parts, has_words)
