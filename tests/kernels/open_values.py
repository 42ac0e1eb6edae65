"""Values that OpenCL leaves open, used only so that any one value gives the same result."""

from collections import namedtuple

import numpy as np
from expressions import add_to, apply, with_operands
from machine import U32, Statement, effect, quotient, sequence, signed

# `text` declares `w` from `a` and `b`. Where `known` holds, its value is not open.
Open = namedtuple("Open", "text known value", defaults=[("0", lambda a, b: False), lambda a, b: a])

ODD = "b & 1", lambda a, b: b & 1
DIVISIONS = [
    ("a / (b & 1)", ODD, lambda a, b: a),
    ("a % ((b & 1) * 7)", ODD, lambda a, b: a % 7),
    (
        "(int)a / (int)(b & 3)",
        ("b & 3", lambda a, b: b & 3),
        lambda a, b: quotient(signed(a), (b & 3) + (b & 3 == 0)),
    ),
    ("(int)(a << 31) / (b & 1 ? 2 : -1)", ODD, lambda a, b: signed(a << 31) // 2),
    ("((long)a << 63) % (b & 1 ? 3L : -1L)", ODD, lambda a, b: (a & 1) * U32(2**32 - 2)),
    ("((uint4)(a) / (uint4)(b & 1, OURS(0, 1), 3, b)).x", ODD, lambda a, b: a),
]
NEVER_KNOWN = ["a / 0", "(int)a % 0", "INT_MIN / -1", "mul24((int)a, INT_MAX)", "clamp(a, 9u, b & 7)"]
UNSET = [
    Open("uint w OURS(, = 0);"),
    Open("int w OURS(, = 0); if (b & 1) w = a;", ODD, lambda a, b: a),
    Open("uint w OURS(, = 0); for (uint n = 0; n < (b & 1); n++) w = a + n;", ODD, lambda a, b: a),
    Open("uint some[4] OURS(, = {0}); some[1] = some[3] = a; uint w = some[b & 3];", ODD, lambda a, b: a),
    Open(
        "uchar some[8] OURS(, = {0}); some[a & 6 | 1] = a; uint w = some[a & 6 | b & 1];",
        ODD,
        lambda a, b: a & 255,
    ),
    Open("uint4 some OURS(, = 0); some.odd = a; uint w = (some + 1)[b & 3];", ODD, lambda a, b: a + 1),
    Open("record s OURS(, = {0}); s.pair[1] = a; record t = s; uint w = t.pair[b & 1];", ODD, lambda a, b: a),
    Open("float f OURS(, = 0); if (b & 1) f = a & 255; int w = f * 2;", ODD, lambda a, b: (a & 255) * 2),
]
# Statements that add the number to `sum`, whatever `w` is.
USES = [
    ("sum += (uint)w - (uint)w + 1;", 1),
    ("sum += (w & 0) + (w ^ w) + 2;", 2),
    ("sum += (w < 5) + (w >= 5);", 1),
    ("sum += (w | 1) != 0;", 1),
    ("sum += sevens[w & 3];", 7),
    ("sum += sevens[min((uint)w, 3u)];", 7),
    ("sum += in[w & 63] - in[(uint)w % 64] + 1;", 1),
    ("if (w < 5) sum += 3; if (w >= 5) sum += 3;", 3),
    ("for (uint n = 0; n <= (w & 3); n++) sum++; sum -= w & 3;", 1),
    ("switch (w & 3) { case 0: sum += 4; break; case 1: sum += 1; default: sum += 4 - ((w & 3) == 1); }", 4),
    ("volatile uint kept = w; sum += kept == (uint)w;", 1),
]


def division(random, unit):
    if random.random() < 0.3:
        return Open(f"uint w = OURS({random.choice(NEVER_KNOWN)}, 0);")
    text, known, value = random.choice(DIVISIONS)
    return Open(f"uint w = OURS({text}, {known[0]} ? {text} : 0);", known, value)


def conversion(random, unit):
    kind = random.choice("int uint int uint char uchar short ushort long ulong".split())
    convert = random.choice(
        ["", f"({kind})", f"convert_{kind}", f"convert_{kind}_rte", f"convert_{kind}_rtn"]
    )
    if random.random() < 0.4:
        real = f"(a & 127) * (b & 1 ? 1 : {random.choice(['1e30f', '-1e30f', '1e100'])})"
        return Open(f"{kind} w = OURS({convert}({real}), a & 127);", ODD, lambda a, b: a & 127)
    reals = ["-1.0f", "FLT_MAX", "-FLT_MAX", "1e30", "4294967296.0f", "-1.5f - a", "a * 1e20f"]
    reals += [] if unit.is_finite else ["NAN", "INFINITY", "as_float(a)", "0.0f / (a & 1)"]
    return Open(f"{kind} w = OURS({convert}({random.choice(reals)}), 0);")


def unset(random, unit):
    return random.choice(UNSET)


def missing_return(random, unit):
    name, qualifier = unit.name("maybe"), random.choice(["", "static inline ", "__attribute__((noinline)) "])
    unit.define(f"{qualifier}uint {name}(uint a, uint b) {{ if (b & 1) return a; OURS(, return 0;) }}")
    return Open(f"uint w = {name}(a, b);", ODD, lambda a, b: a)


def open_value(kernel, place):
    random, make = kernel.random, kernel.make
    source = random.choice([division, conversion, conversion, unset, unset, missing_return])(
        random, make.unit
    )
    a, b = make.any(0), random.choice([make.any(0), make.small_uniform()])
    use, number = random.choice(USES)
    if "sevens" in use:
        make.unit.define("constant uint sevens[4] = {7, 7, 7, 7};")
    known_text, known = source.known
    use += f" if ({known_text}) sum += w;"
    total = apply("sum", lambda a, b: number + np.where(known(a, b), source.value(a, b), 0), a, b)
    statements = [effect(f"{source.text} {use}", lambda m, mask: None), add_to(make.variable(), total)]
    if random.random() < 0.4:
        same = kernel.store(random.randrange(kernel.fields), make.leaf())
        statements.append(Statement(f"if (w < 5) {same.text} else {same.text}", same.run))
    return with_operands(a, b, sequence(statements))
