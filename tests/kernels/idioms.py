"""What people write around their arithmetic: helpers, overloads, tables, attributes and optimiser fences."""

import numpy as np
from expressions import Expression, add_to, apply, with_operands
from machine import PRIVATE_WORDS, U32, effect, sequence, signed, wide
from overflow import WRAPPING_STATEMENTS

QUALIFIERS = ["", "static ", "static inline ", "OURS(inline, static) ", *2 * ["__attribute__((noinline)) "]]
# The user's function, and an expression that calls both it and the builtin.
OVERLOADS = [
    (
        "int fabs(int a) { return a ^ 5; }",
        "fabs((int){}) + (uint)fabs(-0.75f * (float)({} & 252))",
        lambda a, b: (a ^ 5) + (b & 252) // 4 * 3,
    ),
    (
        "uint min(uint a, uint b, uint c) { return min(min(a, b), c); }",
        "min({0}, {1}, 999u) + min({1}, 7u)",
        lambda a, b: np.minimum(np.minimum(a, b), 999) + np.minimum(b, 7),
    ),
    (
        "uint rotate(uint a) { return a + 1; }",
        "rotate(rotate({}), {})",
        lambda a, b: (wide(a + 1) * np.uint64(2**32 + 1) << wide(b & 31)) >> np.uint64(32),
    ),
    (
        "uint dot(uint2 a, uint2 b) { return a.x * b.x + a.y * b.y; }",
        "dot((uint2)({}, 1), (uint2)(3, 4)) + (uint)dot((float2)({} & 63, 1), (float2)(2, 5))",
        lambda a, b: a * 3 + (b & 63) * 2 + 9,
    ),
    (
        "float clz(float a) { return a + 2; }",
        "(uint)clz((float)({} & 255)) + clz({} & 255 | 128)",
        lambda a, b: (a & 255) + 26,
    ),
]
# These are the same whether `long long` has 64 bits or 128.
LONG_LONG_OPERATIONS = [
    ("({} * 2654435761ULL + {}) % 1000003ULL", lambda a, b: (wide(a) * U32(2654435761) + b) % U32(1000003)),
    ("{} * 40503ULL / ({} | 1ULL)", lambda a, b: wide(a) * U32(40503) // (b | 1)),
    ("((int){} * 48271LL + {}) % 2147483647LL", lambda a, b: np.fmod(signed(a) * 48271 + b, 2147483647)),
    (
        "(ulong)({} * 0x9E3779B97F4A7C15ULL) >> 32",
        lambda a, b: wide(a) * np.uint64(0x9E3779B97F4A7C15) >> U32(32),
    ),
    ("(float)(({} & 1023) * 3ULL + ({} & 7))", lambda a, b: (a & 1023) * 3 + (b & 7)),
    ("(1ULL << {} % 40) > {}", lambda a, b: np.uint64(1) << wide(a % 40) > b),
]
# As WRAPPING_STATEMENTS. No option may merge the steps, so the first finds what rounding lost.
VOLATILE_STATEMENTS = [
    (
        "float big = (a & 0xfff | 0x1000) << 14, small = b & 255;"
        " volatile float total = big + small; volatile float gained = total - big; sum = gained;",
        lambda a, b: (big := np.float32((a & 0xFFF | 0x1000) << 14)) + np.float32(b & 255) - big,
    ),
    ("for (volatile uint n = 0; n < b % 4; n++) sum += a;", lambda a, b: a * (b % 4)),
    (
        "uint c = a, d = 1; private uint* volatile at = b & 1 ? &c : &d; *at += 2; sum = c * d;",
        lambda a, b: np.where(b & 1, a + 2, a * 3),
    ),
]


def computed(make, text, function):
    """`text` computes `sum` from `a` and `b`."""
    a, b = make.seed(), make.any(0)
    addition = add_to(make.variable(), apply("sum", function, a, b))
    return with_operands(a, b, sequence([effect(text, lambda m, mask: None), addition]))


def wrapping_statement(kernel, place):
    make = kernel.make
    if kernel.random.random() < 0.6:
        return add_to(make.variable(), make.wrapping(1))
    return computed(make, *kernel.random.choice(WRAPPING_STATEMENTS))


def volatile_statement(kernel, place):
    return computed(kernel.make, *kernel.random.choice(VOLATILE_STATEMENTS))


def call_overload(kernel, place):
    make, (definition, pattern, function) = kernel.make, kernel.random.choice(OVERLOADS)
    make.unit.define(f"__attribute__((overloadable)) {definition}")
    return add_to(make.variable(), apply(pattern, function, make.any(0), make.any(1)))


def long_long_arithmetic(kernel, place):
    make = kernel.make
    return add_to(
        make.variable(), apply(*kernel.random.choice(LONG_LONG_OPERATIONS), make.seed(), make.any(0))
    )


def read_table(kernel, place):
    random, make = kernel.random, kernel.make
    kind, low, high = random.choice(
        [("uint", 0, 2**32), ("char", -128, 128), ("ushort", 0, 9), ("float", 0, 999)]
    )
    name, entries = make.unit.name("table"), [
        random.randrange(low, high) for _ in range(random.choice([2, 5, 16, 40]))
    ]
    make.unit.define(f"constant {kind} {name}[] = {{{', '.join(map(str, entries))}}};")
    index = random.choice([make.small_uniform(), make.position(), make.any(1)])
    entry = apply(f"{name}[{{}} % {len(entries)}]", lambda i: np.array(entries)[i % len(entries)], index)
    return add_to(make.variable(), entry)


def aligned_array(kernel, place):
    random, unit = kernel.random, kernel.make.unit
    name, alignment = unit.name("aligned"), random.choice([8, 64, 256, 1024, 4096])
    declaration = f"uint {name}[3] __attribute__((aligned({alignment})))"
    space = random.choice(["private", "constant"] + ["local"] * kernel.uses_groups)
    if space == "constant":
        unit.define(f"constant {declaration} = {{1, 2, 3}};")
    else:
        unit.declarations.append(f"{space} {declaration};")
    # The shift is by zero, which the compiler cannot know.
    text = f"sum = a + OURS(((size_t){name} >> u0 / 64) % {alignment}, 0);"
    if space == "private":
        text += f" {name}[b % 3] = b; sum += {name}[b % 3] - b;"
    return computed(kernel.make, text, lambda a, b: a)


def optimiser_fence(kernel, place):
    operands = kernel.random.choice(["", ' ::: "memory"', ' : "+r"(sum)', ' :: "r"(b) : "memory"'])
    return computed(kernel.make, f'sum = a; OURS(__asm__ volatile(""{operands}),); sum ^= b;', np.bitwise_xor)


def mix_through_pointers(kernel, name):
    """The two pointers may be one."""
    first, second, value = kernel.make.variable(), kernel.make.variable(), kernel.make.any(1)

    def action(m, mask):
        m.assign(first, m.names[first] + value.value(m), mask)
        m.assign(second, m.names[second] * U32(3) + m.names[first], mask)

    pointer = kernel.random.choice(["", "private "]) + "volatile " * kernel.has_volatile_variable + "uint*"
    return (
        f"void {name}({pointer} a, {pointer} b, uint c) {{ *a += c; *b = *b * 3 + *a; }}",
        effect(f"{name}(&{first}, &{second}, {value.text});", action),
    )


def search_private(kernel, name):
    limit = kernel.make.any(0)

    def position(m):
        above = m.private > limit.value(m)[:, None]
        return np.where(above.any(axis=1), above.argmax(axis=1), 99).astype(U32)

    return (
        f"uint {name}(const uint* words, uint limit) {{"
        f" for (int i = 0; i < {PRIVATE_WORDS}; i++) if (words[i] > limit) return i; return 99; }}",
        sequence(
            [
                kernel.write_private(),
                add_to(kernel.make.variable(), Expression(f"{name}(p, {limit.text})", position)),
            ]
        ),
    )


def return_record(kernel, name):
    value = kernel.make.any(1)

    def action(m, mask):
        new = value.value(m)
        m.assign("r.code", (new + m.names["r.pair[1]"]) & 0xFFFF, mask)
        m.assign("r.pair[1]", new, mask)

    return (
        f"record {name}(record r, uint a) {{ r.code = a + r.pair[1]; r.pair[1] = a; return r; }}",
        effect(f"r = {name}(r, {value.text});", action),
    )


def sum_in_group(kernel, name):
    value, variable = kernel.make.any(1), kernel.make.variable()

    def action(m, mask):
        sums, size = m.local.copy(), m.local.shape[1]
        sums[m.group, m.names["lid"]] = value.value(m)
        for step in 2 ** np.arange((size - 1).bit_length()):
            takers = np.arange(0, size - step, 2 * step)
            sums[:, takers] += sums[:, takers + step]
        m.local[m.group[mask]] = sums[m.group[mask]]
        m.assign(variable, m.names[variable] + sums[m.group, 0], mask)

    barrier = "barrier(CLK_LOCAL_MEM_FENCE);"
    return (
        f"uint {name}(local uint* sums, uint i, uint size, uint a) {{\n  sums[i] = a; {barrier}\n"
        "  for (uint step = 1; step < size; step *= 2) {\n"
        "    if ((i & 2 * step - 1) == 0 && i + step < size) sums[i] += sums[i + step];\n"
        f"    {barrier}\n  }}\n"
        f"  a = sums[0]; {barrier}\n  return a;\n}}",
        effect(f"{{ uint w = {name}(shared, lid, size, {value.text}); {variable} += w; }}", action),
    )


def call_helper(kernel, place):
    unit = kernel.make.unit
    helpers = [mix_through_pointers, search_private, return_record] + 3 * [sum_in_group] * kernel.all_meet(
        place
    )
    definition, call = kernel.random.choice(helpers)(kernel, unit.name("helper"))
    unit.define(kernel.random.choice(QUALIFIERS) + definition)
    return call
