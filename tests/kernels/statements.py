"""Random race-free kernels, each as OpenCL C and as a function of the Machine."""

import idioms
import numpy as np
from atomics import hand_over, random_atomic, update, use_own_cell
from cells import access_cells
from control_flow import ControlFlow, Place
from expressions import Expressions, add_to, apply, named, records
from machine import FIELDS, LARGEST_GROUP, PRIVATE_WORDS, U32, VARIABLES, effect, sequence
from open_values import open_value
from sub_groups import random_collective
from translation_unit import TranslationUnit

# The statements of each feature, as often as they are to be chosen.
CONSTRUCTS = {
    "overflow": 3 * [idioms.wrapping_statement],
    "open": 4 * [open_value],
    "components": 4 * [access_cells],
    "unions": 2 * [access_cells],
    "volatile": [idioms.volatile_statement],
    "overloads": [idioms.call_overload],
    "helpers": 2 * [idioms.call_helper],
    "tables": [idioms.read_table],
    "aligned": [idioms.aligned_array],
    "asm": [idioms.optimiser_fence],
    "ull": [idioms.long_long_arithmetic],
    "atomics": [use_own_cell, use_own_cell, lambda kernel, place: random_atomic(kernel.random, kernel.make)],
}
VECTOR_OPERATIONS = [
    ("q * 5 + a", lambda q, a: q * U32(5) + a),
    ("(q ^ a).yzwx + (q >> 3)", lambda q, a: np.roll(q ^ a, -1, axis=1) + (q >> 3)),
    ("q < a ? q + a : q ^ a", lambda q, a: np.where(q < a, q + a, q ^ a)),
    ("q + a / (q | 1)", lambda q, a: q + a // (q | 1)),
    (
        "a.x & 1 ? q * a : (uint4)(q.xy, a.w, q.w) - a",
        lambda q, a: np.where(a[:, :1] & 1, q * a, np.c_[q[:, :2], a[:, 3], q[:, 3]] - a),
    ),
    ("as_uint4(as_uchar16(q) + as_uchar16(a))", lambda q, a: (q.view(np.uint8) + a.view(np.uint8)).view(U32)),
]
SIGNATURE = """{attributes}
kernel void k(global const uint* in, global uint* out, global uint* counters, global uchar* cells,
              global uchar* typed, uint u0, uint u1, uint u2) {{
"""
ITEM_PROLOGUE = """\
  uint x = get_global_id(0){offset}, y = get_global_id(1), z = get_global_id(2);
  uint nx = get_global_size(0), ny = get_global_size(1), nz = get_global_size(2), id = {id};
  {variables} uint p[{words}] = {{0}};
  uint4 q = (uint4)(1, 2, 3, 4);
  record r = {{0}};
"""
GROUP_PROLOGUE = """  uint lx = get_local_id(0), ly = get_local_id(1), lz = get_local_id(2);
  uint gx = get_group_id(0), gy = get_group_id(1);
  uint lid = (lz * get_local_size(1) + ly) * get_local_size(0) + lx;
  uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
"""
SHARING_PROLOGUE = f"""  local uint shared[{LARGEST_GROUP}];
  shared[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
"""


def weighted_sum(names):
    weights = U32(range(1, 2 * len(names), 2))
    return apply(
        " + ".join(f"{w} * {{}}" for w in weights), lambda *values: weights @ values, *map(named, names)
    )


class Kernel(ControlFlow):
    typed_bytes = 0  # for each work-item

    def __init__(self, random, largest_sub_group=0, without=()):
        self.random = random
        self.unit = TranslationUnit(random, without, rounds=bool(self.typed_bytes))
        self.constructs = [each for feature in self.unit.features for each in CONSTRUCTS.get(feature, [])]
        sizes = [1, 2, 4, 8, 32, 64] + 7 * [16]
        self.sub_group_size = largest_sub_group and min(random.choice(sizes), largest_sub_group)
        self.uses_groups = random.random() < 0.6
        self.shares = self.uses_groups and random.random() < 0.75
        self.leaves_early = not self.shares or random.random() < 0.3
        self.takes_offset, self.is_linear = random.random() < 0.4, random.random() < 0.4
        self.has_volatile_variable = "volatile" in self.unit.features and random.random() < 0.1
        self.fields = random.choice([1, 1, 2, 3, 4, 5, 8, 19])
        self.layout = random.randrange(3)
        self.make = Expressions(random, self.unit, self.uses_groups)
        self.arrays, self.cell_bytes = [], 0
        self.branchiness = random.choice([0.1, 0.3, 0.45])
        self.vector_share = random.choice([0.03] * 7 + [0.7])  # with enough of them, vectors stay whole
        self.budget = random.choice([6, 8, 10, 18])
        declarations = self.declarations()
        first = [hand_over(self.make)] if self.unit.has_c11_atomics and random.random() < 0.1 else []
        block = self.block(Place(3, self.shares, ["end"] * self.leaves_early), random.choice([4, 5, 6, 8]))
        self.body = sequence([*first, block, *self.results(block)])
        declarations += "".join(f"  {each}\n" for each in self.unit.declarations)
        text = f"{self.prologue()}{declarations}{self.body.text}\nend:;\n}}\n"
        self.source = self.complete(self.unit.source(text))
        self.options = " ".join(self.unit.options)

    @property
    def suits_peers(self):
        """They form sub-groups in other ways, and need every item at a barrier."""
        return not self.sub_group_size and not (self.shares and self.leaves_early)

    def all_meet(self, place):
        return place.together and not self.leaves_early

    def prologue(self):
        size = f"__attribute__((intel_reqd_sub_group_size({self.sub_group_size})))"
        return SIGNATURE.format(attributes=size * bool(self.sub_group_size)) + self.item_prologue()

    def item_prologue(self):
        variables = " ".join(f"uint v{i} = {i};" for i in range(VARIABLES))
        return ITEM_PROLOGUE.format(
            offset=" - get_global_offset(0)" * self.takes_offset,
            id="x" if self.is_linear else "(z * ny + y) * nx + x",
            variables="volatile " * self.has_volatile_variable + variables,
            words=PRIVATE_WORDS,
        )

    def declarations(self):
        return GROUP_PROLOGUE * self.uses_groups + SHARING_PROLOGUE * self.shares

    def complete(self, source):
        return source

    def results(self, body):
        """Every variable reaches one of the stores."""
        names = [f"v{i}" for i in range(VARIABLES)] + ["q.x", "q.y", "q.z", "q.w", "r.code"]
        count = min(self.fields, self.random.choice([1, 1, 2, 4]))
        adds = "out[" in "".join([body.text, *self.unit.definitions])  # what it stored must stay in sight
        return [self.store(i, weighted_sum(names[i::count]), adds) for i in range(count)]

    def run(self, machine):
        self.body.run(machine, np.ones(machine.count, bool))

    def simple_statement(self, place):
        if self.random.random() < self.vector_share:
            return self.vector_arithmetic()
        if self.sub_group_size and self.random.random() < 0.4:
            return self.collective()
        if self.constructs and self.random.random() < 0.6:
            return self.random.choice(self.constructs)(self, place)
        kind = self.random.randrange(13)
        if kind < 3 and place.together:
            return self.random.choice([self.exchange, self.exchange, self.count_locally])()
        if kind == 3 and place.jumps and self.branchiness > 0.1:
            return self.jump(self.random.choice(place.jumps), self.make.condition())
        if kind == 4:
            return self.store(self.random.randrange(self.fields), self.make.any())
        if kind == 5:
            return random_atomic(self.random, self.make)
        if kind < 9:
            return self.random.choice(
                [self.write_private, self.write_private, self.shuffle, self.change_record]
            )()
        return add_to(self.make.variable(), self.make.any())

    def collective(self):
        name, term = self.make.variable(), random_collective(
            self.random, self.sub_group_size, self.make.any(1)
        )
        return effect(
            f"{name} += {term.text};", lambda m, mask: m.assign(name, m.names[name] + term.run(m, mask), mask)
        )

    def change_record(self):
        index, value = self.make.index(), self.make.any(1)

        def copy(m, mask):
            for field, new in zip(FIELDS, records(m.words, index.value(m)).T):
                m.assign(field, new, mask)

        def change(m, mask):
            odd, new = index.value(m) % 2 == 1, value.value(m)
            m.assign("r.pair[0]", new, mask & ~odd)
            m.assign("r.pair[1]", new, mask & odd)
            m.assign("r.code", (m.names["r.code"] + m.names["r.pair[1]"]) & 0xFFFF, mask)

        if self.random.random() < 0.5:
            return effect(f"r = ((global const record*)in)[{index.text}];", copy)
        return effect(f"r.pair[(uint)({index.text}) % 2] = {value.text}; r.code += r.pair[1];", change)

    def own_index(self, field):
        x, y, z, nx, ny, nz, item = map(named, ["x", "y", "z", "nx", "ny", "nz", "id"])
        pattern, function, operands = [
            (f"{{}} * {self.fields} + {field}", lambda i: i * self.fields + field, [item]),
            (
                f"{field} * {{}} * {{}} * {{}} + {{}}",
                lambda a, b, c, i: field * a * b * c + i,
                [nx, ny, nz, item],
            ),
            (
                f"(({field} * {{}} + {{}}) * {{}} + {{}}) * {{}} + {{}}",
                lambda c, k, a, i, b, j: ((field * c + k) * a + i) * b + j,
                [nz, z, nx, x, ny, y],
            ),
        ][self.layout]
        return apply(pattern, function, *operands)

    def store(self, field, value, adds=False):
        index, adds = self.own_index(field), adds or self.random.random() < 0.5

        def action(m, mask):
            at = index.value(m)[mask]
            m.out[at] = value.value(m)[mask] + (m.out[at] if adds else 0)

        return effect(f"out[{index.text}] {'+=' if adds else '='} {value.text};", action)

    def write_private(self):
        index, value = self.make.private_index(), self.make.any(1)
        if self.random.random() < 0.8:
            return effect(
                f"p[{index.text}] = {value.text};",
                lambda m, mask: m.private.__setitem__(
                    (m.items[mask], index.value(m)[mask]), value.value(m)[mask]
                ),
            )
        return effect(
            f"((uchar*)p)[{index.text} * 3] = {value.text};",
            lambda m, mask: m.private.view(np.uint8).__setitem__(
                (m.items[mask], index.value(m)[mask] * 3), value.value(m)[mask].astype(np.uint8)
            ),
        )

    def shuffle(self):
        order, value = "".join(self.random.choices("xyzw", k=4)), self.make.any(1)

        def action(m, mask):
            for component, new in zip("xyzw", [m.names[f"q.{c}"] * U32(3) + value.value(m) for c in order]):
                m.assign(f"q.{component}", new, mask)

        return effect(f"q = q.{order} * 3 + {value.text};", action)

    def vector_arithmetic(self):
        index = self.make.index()
        pattern, function = self.random.choice(VECTOR_OPERATIONS)

        def action(m, mask):
            q = np.stack([m.names[f"q.{c}"] for c in "xyzw"], axis=1)
            for component, new in zip("xyzw", function(q, m.words.reshape(-1, 4)[index.value(m)]).T):
                m.assign(f"q.{component}", new, mask)

        return effect(f"{{ uint4 a = ((global const uint4*)in)[{index.text}]; q = {pattern}; }}", action)

    def exchange(self):
        name, value = self.make.variable(), self.make.any(1)
        other = self.random.choice(
            [
                self.make.any(1),
                self.make.small_uniform(),
                apply("{} + {}", np.add, named("lid"), self.make.small_uniform()),
            ]
        )
        index = apply("{} % {}", np.mod, other, named("size"))

        def action(m, mask):
            m.local[m.group[mask], m.names["lid"][mask]] = value.value(m)[mask]
            m.assign(name, m.names[name] ^ m.local[m.group, index.value(m)], mask)

        return effect(
            f"shared[lid] = {value.text};\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
            f"{name} ^= shared[{index.text}];\nbarrier(CLK_LOCAL_MEM_FENCE);",
            action,
        )

    def count_locally(self):
        name, condition, value = self.make.variable(), self.make.condition(), self.make.any(1)
        chosen = self.random.choice([self.make.small_uniform(), self.make.leaf()])
        index = apply("{} % {}", np.mod, chosen, named("size"))
        function, operation = self.random.choice(
            [("add", np.add), ("max", np.maximum), ("xor", np.bitwise_xor)]
        )

        def action(m, mask):
            taken = mask & (condition.value(m) != 0)
            operation.at(m.local, (m.group[taken], index.value(m)[taken]), value.value(m)[taken])
            m.assign(name, m.names[name] + m.local[m.group, m.names["lid"]], mask)

        call = update(self.random, self.unit, function, f"&shared[{index.text}]", value.text, "local")
        return effect(
            f"if ({condition.text}) {call};\n"
            f"barrier(CLK_LOCAL_MEM_FENCE);\n{name} += shared[lid];\nbarrier(CLK_LOCAL_MEM_FENCE);",
            action,
        )
