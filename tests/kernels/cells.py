"""Random accesses to parts of vectors, structs and unions, whose other parts may belong to neighbours."""

from collections import namedtuple

import numpy as np
from expressions import Expression, add_to, apply, constant, named
from machine import LARGEST_GROUP, MOST_ITEMS, U32, Statement, effect, either, sequence, wide

DTYPES = {"uchar": "u1", "ushort": "u2", "uint": "u4", "ulong": "u8", "float": "f4", "double": "f8"}
DTYPES = {name: np.dtype(code) for name, code in DTYPES.items()}
MOST_PARTS = 3
BARRIER = effect("barrier(CLK_LOCAL_MEM_FENCE);", lambda m, mask: None)

# `text` is an lvalue in the element {e}, whose components are at these byte offsets.
# It may have a subscript {j} below `count`. `struct` is its type, if that is no scalar or vector.
Part = namedtuple("Part", "text base offsets count struct", defaults=[1, None])
# Parts that overlap belong to one item. Stores may change the bytes in `padding`.
Shape = namedtuple("Shape", "type size parts definition padding overlaps", defaults=["", (), False])

THREE = "vload3({i}, ({space} {base}*){array})"
FIELDS = Shape(
    "fields",
    16,
    [Part("{e}.a", "uchar", [0]), Part("{e}.b", "uchar", [1]), Part("{e}.c", "ushort", [2])]
    + [Part("{e}.d", "float", [4]), Part("{e}.e.y", "uint", [12]), Part("{e}.e[0]", "uint", [8])],
    "typedef struct { uchar a, b; ushort c; float d; uint2 e; } fields;",
)
PACKED = Shape(
    "tight",
    7,
    [Part("{e}.a", "uchar", [0]), Part("{e}.b", "uint", [1]), Part("{e}.c", "ushort", [5])],
    "typedef struct __attribute__((packed)) { uchar a; uint b; ushort c; } tight;",
)
UNION = Shape(
    "mixed",
    8,
    [Part("{e}.whole", "ulong", [0]), Part("{e}.words[{j}]", "uint", [0], 2), Part("{e}.real", "float", [0])]
    + [Part("{e}.bytes[{j}]", "uchar", [0], 8), Part("{e}.shorts.s31", "ushort", [6, 2])],
    "typedef union { ulong whole; uint words[2]; float real; uchar bytes[8]; ushort4 shorts; } mixed;",
    overlaps=True,
)
PUNNED = Shape(
    "ulong",
    8,
    [Part("{e}", "ulong", [0]), Part("(({space} uint*)&{e})[{j}]", "uint", [0], 2)]
    + [
        Part("(({space} float*)&{e})[1]", "float", [4]),
        Part("(({space} ushort*)&{e})[{j}]", "ushort", [0], 4),
    ]
    + [Part("(*({space} uchar4*)&{e})", "uchar", [0, 1, 2, 3])],
    overlaps=True,
)


def vector_shape(random):
    base = random.choice([*DTYPES, "uint", "float"])
    size = DTYPES[base].itemsize
    width = random.choice([each for each in (2, 3, 4, 4, 4, 8, 16) if each * size <= 32])
    every, shuffled = range(width), random.sample(range(width), width)
    choices = [
        {f"[{c}]": [c] for c in every},
        {f".{'xyzw'[c]}" if width <= 4 else f".s{c:x}": [c] for c in every},
        {".s" + "".join(f"{c:x}" for c in shuffled[i:][:2]): shuffled[i:][:2] for i in every[::2]},
    ]
    if width != 3:
        half = width // 2
        choices += [{".lo": every[:half], ".hi": every[half:]}, {".even": every[::2], ".odd": every[1::2]}]
    parts = [Part("{e}" + text, base, [c * size for c in cs]) for text, cs in random.choice(choices).items()]
    if random.random() < 0.35:
        parts = [Part("{e}[{j}]", base, [0], width)]
    stored = 4 if width == 3 else width
    return Shape(f"{base}{width}", stored * size, parts, padding=range(width * size, stored * size))


def narrow_shape(random):
    """Elements that fill no word or no vector."""
    base = random.choice(["uchar", "ushort", "uint"])
    size, name = DTYPES[base].itemsize, f"three_{base}s"
    offsets, definition = [0, size, 2 * size], f"typedef struct {{ {base} s0, s1, s2; }} {name};"
    return random.choice(
        [
            Shape(base, size, [Part("{e}", base, [0])]),
            Shape(name, 3 * size, [Part(THREE, base, offsets)], definition),
            Shape(name, 3 * size, [Part("{e}", base, offsets, struct=name)], definition),
        ]
    )


def random_shape(random, unit):
    shapes = [UNION, PUNNED] * ("unions" in unit.features and unit.may_pun)
    if "components" in unit.features:
        shapes += 3 * [vector_shape(random)] + [narrow_shape(random), random.choice([FIELDS, FIELDS, PACKED])]
    shape = random.choice(shapes or [narrow_shape(random)])
    unit.define(shape.definition)
    return shape._replace(parts=random.sample(shape.parts, min(len(shape.parts), MOST_PARTS)))


class Array:
    """Its elements have one shape. In global and local memory, each part of each has one owner."""

    def __init__(self, random, make, space, start):
        unit = make.unit
        self.random, self.make, self.space, self.start = random, make, space, start
        self.shape, self.name = random_shape(random, unit), unit.name(f"{space}_cells")
        self.length = {"global": MOST_ITEMS + MOST_PARTS, "local": LARGEST_GROUP + MOST_PARTS, "private": 2}[
            space
        ]
        self.size = self.length * self.shape.size
        self.staggers = random.random() < 0.6
        self.qualifiers = "volatile " * ("volatile" in unit.features and random.random() < 0.25) + space
        kind = f"{self.qualifiers} {self.shape.type}"
        unit.declarations.append(
            f"{kind}* {self.name} = ({kind}*)(cells + {start});"
            if space == "global"
            else f"{kind} {self.name}[{self.length}]{' = {0}' * (space == 'private')};"
        )

    def memory(self, m):
        """The bytes, and where each item's array starts in them."""
        if self.space == "global":
            return m.cells, self.start
        copy = m.items if self.space == "private" else m.group.astype(np.int64)
        if self.name not in m.arrays:
            m.arrays[self.name] = np.zeros((copy.max() + 1) * self.size, np.uint8)
        return m.arrays[self.name], copy * self.size

    def locate(self, part, element, subscript):
        """An lvalue, and a function for the memory and the addresses of each item's bytes in it."""
        size = DTYPES[part.base].itemsize
        within = (np.array(part.offsets)[:, None] + np.arange(size)).ravel()
        words = dict(array=self.name, i=element.text, j=subscript.text, base=part.base)
        space = self.space if part.text == THREE else self.qualifiers

        def addresses(m):
            memory, start = self.memory(m)
            return (
                memory,
                (start + element.value(m) * self.shape.size + subscript.value(m) * size)[:, None] + within,
            )

        return part.text.format(e=f"{self.name}[{element.text}]", space=space, **words), addresses

    def store(self, part, element, subscript, value, may_update):
        (lvalue, addresses), dtype = self.locate(part, element, subscript), DTYPES[part.base]
        steps, kept = range(len(part.offsets)), 0xFFFF if dtype.kind == "f" else 0xFFFFFFFF
        cut = " & 0xffff" * (dtype.kind == "f")
        components = ", ".join(f"({part.base})(w + {step}{cut})" for step in steps)
        new = f"({part.struct}){{{components}}}" if part.struct else f"({type_of(part)})({components})"
        updates = may_update and dtype.kind == "u" and not part.struct and part.text != THREE
        updates = updates and self.random.random() < 0.3

        def action(m, mask):
            memory, at = addresses(m)
            values = ((value.value(m)[mask, None] + U32(steps)) & U32(kept)).astype(dtype)
            memory[at[mask]] = (values + memory[at[mask]].view(dtype) if updates else values).view(np.uint8)

        text = f"{lvalue} {'+=' if updates else '='} {new}"
        if part.text == THREE:
            text = lvalue.replace("vload3(", f"vstore3({new}, ", 1)
        return effect(f"{{ uint w = {value.text}; {text}; }}", action)

    def load(self, part, element, subscript):
        (lvalue, addresses), size = self.locate(part, element, subscript), DTYPES[part.base].itemsize
        bits, shift = {"float": "as_uint", "double": "as_ulong"}.get(part.base, ""), 24 * (size == 8)
        names = ["w"] if len(part.offsets) == 1 else [f"w.s{c:x}" for c in range(len(part.offsets))]
        text = " + ".join(f"{2 * c + 1} * (uint)({bits}({name}) >> {shift})" for c, name in enumerate(names))

        def value(m):
            memory, at = addresses(m)
            components = (wide(memory[at].view(f"u{size}")) >> np.uint64(shift)).astype(U32)
            return components @ U32(range(1, 2 * len(names), 2))

        addition = add_to(self.make.variable(), Expression(text, value))
        return Statement(f"{{ {type_of(part)} w = {lvalue}; {addition.text} }}", addition.run)

    def any_part(self, element, reading):
        """The bits of an integer may be no float that the options allow."""
        parts = [
            each
            for each in self.shape.parts
            if not (reading and self.shape.overlaps and each.base == "float")
        ]
        part = self.random.choice(parts)
        index = self.make.any(0) if self.random.random() < 0.6 else constant(self.random.randrange(16))
        return part, element, remainder(index, part.count)

    def owned(self, owner, access):
        """Applies `access(part, element, subscript)` to what belongs to the item of that number."""
        parts, zero = self.shape.parts, constant(0)
        if parts[0].count > 1:
            return access(parts[0], divided(owner, parts[0].count), remainder(owner, parts[0].count))
        if self.staggers or len(parts) == 1:
            elements = [apply(f"{{}} + {n}", lambda a, n=n: a + n, owner) for n in range(len(parts))]
            return sequence([access(part, element, zero) for part, element in zip(parts, elements)])
        statement = sequence([])
        for n, part in enumerate(parts):
            mine = apply(f"{{}} == {n}", lambda a, n=n: a == n, remainder(owner, len(parts)))
            statement = either(mine, access(part, divided(owner, len(parts)), zero), statement)
        return statement

    def statement(self):
        random, make = self.random, self.make
        is_local = self.space == "local"
        owner = reader = named("lid" if is_local else "id")

        def store(*where):
            return self.store(*where, make.any(random.random() < 0.3), may_update=not is_local)

        if is_local:
            reader = apply("({} + {}) % {}", lambda a, b, n: (a + b) % n, owner, make.leaf(), named("size"))
            return self.exchange(owner, reader, store)
        if self.space == "private":
            owner, reader = (remainder(random.choice([constant(0), make.leaf()]), 2) for _ in range(2))
        if self.space == "private" or self.shape.overlaps:
            stores = [store(*self.any_part(owner, False)) for _ in range(random.randint(1, 2))]
            return sequence([*stores, self.load(*self.any_part(reader, True))])
        accesses = random.choice([[store], [store], [store, self.load], [self.load, store]])
        return sequence([self.owned(owner, access) for access in accesses])

    def exchange(self, owner, other, store):
        """All that is read has just been written."""
        name = self.make.unit.name("other")
        choice = effect(f"uint {name} = {other.text};", lambda m, mask: m.assign(name, other.value(m), mask))
        if self.shape.overlaps:
            whole = (UNION if self.shape.type == UNION.type else PUNNED).parts[0]
            stores = sequence([store(whole, owner, constant(0)), store(*self.any_part(owner, False))])
            loads = self.load(*self.any_part(named(name), True))
        else:
            stores, loads = self.owned(owner, store), self.owned(named(name), self.load)
        body = sequence([choice, stores, BARRIER, loads, BARRIER])
        return Statement(f"{{ {body.text} }}", body.run)

    def clear_padding(self, cells):
        if self.space == "global":
            starts = self.start + np.arange(self.length) * self.shape.size
            cells[starts[:, None] + np.array(self.shape.padding, int)] = 0


def type_of(part):
    return part.struct or part.base + (str(len(part.offsets)) if len(part.offsets) > 1 else "")


def divided(value, count):
    return apply(f"{{}} / {count}", lambda a: a // count, value)


def remainder(value, count):
    return apply(f"{{}} % {count}", lambda a: a % count, value)


def access_cells(kernel, place):
    random = kernel.random
    space = random.choice(["global", "global", "private"] + 3 * ["local"] * kernel.all_meet(place))
    earlier = [array for array in kernel.arrays if array.space == space]
    if earlier and random.random() < 0.7:
        return random.choice(earlier).statement()
    array = Array(random, kernel.make, space, kernel.cell_bytes)
    kernel.arrays.append(array)
    kernel.cell_bytes += -(-array.size // 128) * 128 * (space == "global")
    return array.statement()
