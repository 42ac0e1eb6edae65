"""Random kernels that also compute in other types than `uint`.

Those values go to the argument `typed` and never into the part that numpy models. Unoptimised scalar code
is their reference.
"""

import re

import numpy as np
from machine import effect
from statements import Kernel
from typed_expressions import COMPONENTS, TypedExpressions, random_type

VARIABLES = 3
SLOTS = 3  # in `typed` and in the private array, for each variable
LARGEST_TYPE = 128


class TypedKernel(Kernel):
    typed_bytes = VARIABLES * SLOTS * LARGEST_TYPE

    def declarations(self):
        self.exact = self.random.random() < 0.4
        kinds = [random_type(self.random, self.exact) for _ in range(VARIABLES)]
        kinds[1] = self.random.choice(kinds)
        self.variables = {f"t{i}": kind for i, kind in enumerate(kinds)}
        self.typed = TypedExpressions(self.random, self.make, self.variables, self.exact)
        self.interleaves = self.random.random() < 0.5
        text = super().declarations()
        for i, (name, kind) in enumerate(self.variables.items()):
            region = f"typed + {i * SLOTS * LARGEST_TYPE} * nx * ny * nz"
            text += (
                f"  {kind} {name} = {self.typed.load(kind)}, {name}_array[{SLOTS}] = {{0}};\n"
                f"  global {kind}* {name}_out = (global {kind}*)({region});\n"
            )
        sharing = f"  local {kinds[0]} typed_shared[256];\n  typed_shared[lid] = 0;\n"
        return text + sharing * self.shares

    def complete(self, source):
        # A work-group function is undefined once some work-item has returned.
        undefined = set(re.findall(r"work_group_\w+", source)) if self.leaves_early else []
        lines = [] if self.exact else ["#pragma OPENCL EXTENSION cl_khr_fp16 : enable"]
        lines += [f"#define {name}(x) (x)" for name in sorted(undefined)]
        lines += [
            f"{kind} finite_{kind}({kind} x) {{ return isfinite(x) ? x : ({kind})1.5f; }}"
            for kind in sorted(set(re.findall(r"finite_(\w+)", source)))
        ]
        return "\n".join([*lines, source])

    @property
    def suits_peers(self):
        return super().suits_peers and self.exact

    def results(self, body):
        stores = "".join(f"{self.slot(name, 0)} = {name};\n" for name in self.variables)
        return [*super().results(body), unmodelled(stores)]

    def values_in(self, typed):
        """The bytes of the argument that mean something: a vector of 3 has a fourth component."""
        values = []
        for region, kind in zip(typed.reshape(VARIABLES, -1), self.variables.values()):
            stored = 4 if kind.width == 3 else kind.width
            values.append(region.reshape(-1, stored, kind.bits // 8)[:, : kind.width].ravel())
        return np.concatenate(values)

    def slot(self, name, number):
        index = f"id * {SLOTS} + {number}" if self.interleaves else f"{number} * nx * ny * nz + id"
        return f"{name}_out[{index}]"

    def simple_statement(self, place):
        if self.random.random() < 0.5:
            return super().simple_statement(place)
        if place.together and self.random.random() < 0.3:
            return unmodelled(self.typed_exchange())
        return unmodelled(self.typed_statement(depth=1))

    def typed_exchange(self):
        kind = self.variables["t0"]
        if self.random.random() < 0.3 and kind.bits >= 32:
            name = self.random.choice(["reduce", "scan_inclusive", "scan_exclusive"])
            operation = self.random.choice(
                ["min", "max"] + ["add"] * (kind.base[0] in ("u" if self.exact else "ufd"))
            )
            call = f"work_group_{name}_{operation}({self.typed.any(kind.scalar, 1)})"
            return f"t0 = {self.typed.tame(call, kind.scalar)} + ({kind.base})0;"
        return (
            f"typed_shared[lid] = {self.typed.any(kind, 1)};\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
            f"t0 = typed_shared[(lid + {self.make.any(0).text}) % size];\nbarrier(CLK_LOCAL_MEM_FENCE);"
        )

    def typed_statement(self, depth):
        name, kind = self.random.choice(list(self.variables.items()))
        value, choice = self.typed.any(kind), self.random.randrange(12)
        index = f"{self.make.any(0).text} % {SLOTS}"
        if choice == 0 and depth:
            first, second = self.typed_statement(0), self.typed_statement(0)
            return f"if ({self.typed.condition()}) {{ {first} }} else {{ {second} }}"
        if choice == 1 and depth:
            return f"for (int n = 0; n < 3 && {self.typed.condition()}; ++n) {{ {self.typed_statement(0)} }}"
        if choice == 2:
            return f"{self.slot(name, self.random.choice([1, 2, index]))} = {value};"
        if choice == 3:
            return (
                f"{name}_array[{index}] = {value}; {name} = {name}_array[{self.make.any(0).text} % {SLOTS}];"
            )
        if choice == 4:
            # A generic pointer, to private or global memory.
            places = [f"({kind}*)&{each}" for each in (name, f"{name}_array[{index}]", self.slot(name, 1))]
            first, second = self.random.sample(places, 2)
            return (
                f"{{ {kind} new = {value}, *at = {self.make.condition().text} ? {first} : {second};"
                f" {self.slot(name, 2)} = *at; *at = new; }}"
            )
        if choice == 5 and kind.width > 1:
            return f"{name}.s{self.random.choice(COMPONENTS[:kind.width])} = {self.typed.any(kind.scalar)};"
        return f"{name} = {value};"


def unmodelled(text):
    return effect(text, lambda m, mask: None)
