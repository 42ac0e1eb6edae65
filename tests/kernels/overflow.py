"""Signed arithmetic that wraps. `wint` and `wlong` are the signed types, and for a peer the unsigned ones."""

import numpy as np
from machine import U32, quotient, signed, wide

U64 = np.uint64


def generated(a):
    return signed(a * U32(1103515245) + U32(12345))


def long_generated(a, b):
    return (wide(a) * U64(6364136223846793005) + wide(b)).view(np.int64)


def short(a):
    return a.astype(np.int16).astype(np.int64)


def remainder(a, b):
    return a - quotient(a, b) * b


GENERATED = "(int)((wint){0} * 1103515245 + 12345)"
LONG_GENERATED = "(long)((wlong){0} * 6364136223846793005L + (wlong){1})"
# The first operand is often an id, whose range the compiler knows.
WRAPPING_COMPARISONS = [
    (GENERATED + " < 0", lambda a, b: generated(a) < 0),
    (LONG_GENERATED + " < 0", lambda a, b: long_generated(a, b) < 0),
    ("(int)((wint){0} + 0x7ffffff0) > (int){0}", lambda a, b: signed(a + U32(0x7FFFFFF0)) > signed(a)),
    ("(int)((wint){0} + (wint){1}) < (int){0}", lambda a, b: signed(a + b) < signed(a)),
    ("(int)((wint){0} - (wint){1}) > 0", lambda a, b: signed(a - b) > 0),
    ("(int)((wint){0} * 0x4000001) >= (int){1}", lambda a, b: signed(a * U32(0x4000001)) >= signed(b)),
    ("(int)-(wint)({0} << 30) < 0", lambda a, b: signed(-(a << 30)) < 0),
    ("(int)OURS(abs((int)({0} << 30)), abs((long)(int)({0} << 30))) >= 0", lambda a, b: a & 3 != 2),
]
WRAPPING_OPERATIONS = [
    (GENERATED + " & 0x7fffffff", lambda a, b: generated(a) & 0x7FFFFFFF),
    (GENERATED + " / 65536 % 32768", lambda a, b: remainder(quotient(generated(a), 65536), 32768)),
    (f"max({GENERATED}, (int){{1}})", lambda a, b: np.maximum(generated(a), signed(b))),
    (f"(long){GENERATED} >> 20", lambda a, b: generated(a) >> 20),
    (f"abs({GENERATED})", lambda a, b: np.abs(generated(a))),
    (LONG_GENERATED + " >> 40", lambda a, b: long_generated(a, b) >> 40),
    (
        "(int)((wint){0} * 73856093 ^ (wint){1} * 19349663) % 1000",
        lambda a, b: remainder(signed(a * U32(73856093) ^ b * U32(19349663)), 1000),
    ),
    (
        "(int)((wint){0} * 0x6000000) / 0x6000000",
        lambda a, b: quotient(signed(a * U32(0x6000000)), 0x6000000),
    ),
    ("(int)((wint){0} * (wint){0} * (wint){1}) >> 9", lambda a, b: signed(a * a * b) >> 9),
    ("(int)((wint){0} << {1}) >> 3", lambda a, b: signed(a << (b & 31)) >> 3),
    ("(int)((wint){0} << 27) / 8", lambda a, b: quotient(signed(a << 27), 8)),
    ("(long)-((wlong){0} << 62) >> 60", lambda a, b: (-(wide(a) << U64(62))).view(np.int64) >> 60),
    ("(long)(int)((wint){0} + (wint){1}) >> 8", lambda a, b: signed(a + b) >> 8),
    (
        "(int)((wint)(ushort)~{0} * (ushort)~{1}) >> 4",
        lambda a, b: signed((~a & 0xFFFF) * (~b & 0xFFFF)) >> 4,
    ),
    ("(short)((char){0} * (short){1}) / 3", lambda a, b: quotient(short(a.astype(np.int8) * signed(b)), 3)),
    *WRAPPING_COMPARISONS,
]
# As INDICES in expressions.py.
WRAPPING_INDICES = [
    (GENERATED + " & 1023", lambda a, k, n: generated(a) & 1023),
    (f"({GENERATED} & 0x7fffffff) % 1000", lambda a, k, n: (generated(a) & 0x7FFFFFFF) % 1000),
    (f"({GENERATED} >> 20) + 2048", lambda a, k, n: (generated(a) >> 20) + 2048),
    (f"({LONG_GENERATED} >> 54) + 512", lambda a, k, n: (long_generated(a, k) >> 54) + 512),
    (
        "clamp((int)((wint){0} + (wint){1} + 0x7fffffd0), 0, (int){2})",
        lambda a, k, n: np.clip(signed(a + k + U32(0x7FFFFFD0)), 0, n),
    ),
]
# Statements of `a` and `b`, and what each adds to `sum`. Loops end even where the counter fails to wrap.
WRAPPING_STATEMENTS = [
    (
        "for (wint i = INT_MAX - a % 8; (int)i > 0 && sum < 6; i++) sum++;",
        lambda a, b: np.minimum(a % 8 + 1, 6),
    ),
    (
        "for (wlong i = LONG_MIN + a % 16; (long)i < 0 && sum < 6; i -= 3) sum++;",
        lambda a, b: a % 16 // 3 + 1,
    ),
    (
        "for (wint i = (a & 255 | 1) << 20; (int)i > 0 && sum < 20; i *= 2) sum++;",
        lambda a, b: 12 - np.frexp(a & 255 | 1)[1],
    ),
    (
        "wint i = INT_MAX - a % 4; for (uint n = 0; n < b % 4; n++) sum += (long)(int)++i >> 31;",
        lambda a, b: -np.maximum(signed(b % 4) - signed(a % 4), 0),
    ),
    (
        "wint seed = a;"
        " for (int n = 0; n < 2; n++) { seed = seed * 1103515245 + 12345; sum += (int)seed >> 16; }",
        lambda a, b: (generated(a) >> 16) + (generated(generated(a).astype(U32)) >> 16),
    ),
    (
        "char c = a; short s = b; c += 100; c++; s *= c; s--; sum = c + s;",
        lambda a, b: (c := (a + 101).astype(np.int8)) + short(signed(b) * c - 1),
    ),
]
