"""Random kernels that call random functions, most of which the compiler keeps as calls."""

import re

import idioms
import numpy as np
from atomics import add_to_bin, combine, update_under_lock
from cells import BARRIER
from control_flow import Place
from expressions import Expression, Expressions, add_to, apply, constant, named
from machine import LARGEST_GROUP, MOST_ITEMS, PRIVATE_WORDS, U32, Statement, effect, either, sequence
from passed_pointers import (
    BOX,
    FIRST_FRAME,
    FRAME_WORDS,
    GENERIC,
    GLOBAL_START,
    LOCAL_START,
    access_through,
    chosen,
    into_array,
)
from passed_values import STRUCT_WORDS, random_passed
from statements import GROUP_PROLOGUE, Kernel, weighted_sum

DEEPEST = 3
UNROLLED_CALLS = 48
# A function gets those that it names.
BUFFERS = {
    "in": "global const uint*",
    "out": "global uint*",
    "counters": "global uint*",
    "shared": "local uint*",
    "own_global": "global uint*",
    "own_local": "local uint*",
}
# What several functions may each have under one name.
FRAME_NAMES = re.compile(r"[uv]\d|[qr]\..*|at\d|\*total")


def digest_of(array, start):
    weights = U32(range(1, 2 * PRIVATE_WORDS, 2))
    text = " + ".join(f"{weight} * {array}[{n}]" for n, weight in enumerate(weights))
    return Expression(text, lambda m: m.own[:, start(m) + np.arange(PRIVATE_WORDS)] @ weights)


def let(kind, name, value):
    return effect(f"{kind} {name} = {value.text};", lambda m, mask: m.names.update({name: value.value(m)}))


class Caller(Kernel):
    """What kernels and functions have in common. `level` is 0 for the kernel, and rises along each call."""

    level, pointers, has_total = 0, {}, False

    def pointer(self, space, may_choose=True):
        if may_choose and self.random.random() < 0.25:
            return chosen(self.make.condition(), space, *(self.pointer(space, False) for _ in range(2)))
        given = [name for name, each in self.pointers.items() if space in (each, GENERIC)]
        if given and self.random.random() < 0.6:
            return named(self.random.choice(given))
        return into_array(self.random, self.make, space or self.random.choice(self.generic_spaces))

    def callee(self, place):
        known = [
            each
            for each in self.functions
            if each.level > self.level
            and (place.together or not each.has_barriers)
            and (self.sub_group_size or not each.sub_group_size)
        ]
        if known and (self.random.random() < 0.7 or len(self.functions) > 2):
            return self.random.choice(known)
        self.functions.append(Function(self, place))
        return self.functions[-1]

    def position_argument(self):
        varying = apply(f"{{}} % {MOST_ITEMS}", lambda a: a % MOST_ITEMS, self.make.leaf())
        return self.random.choice([named("x"), self.make.position(), self.make.small_uniform(), varying])

    def call(self, function):
        random, make, result = self.random, self.make, self.unit.name("result")
        arguments = {"u0": make.small_uniform(), "u1": named("u1"), "u2": named("u2")}
        arguments |= {name: self.position_argument() for name in function.positions}
        arguments |= {name: self.pointer(space) for name, space in function.pointers.items()}
        before, after = [], []
        for name, kind in function.values.items():
            word, value = self.unit.name("word"), self.unit.name("value")
            source = random.choice([constant(7), make.uniform(), make.position(), make.any(1)])
            before += [let("uint", word, source), effect(kind.declare(value, word), lambda m, mask: None)]
            arguments[name] = named(word)._replace(text=value)
            if kind.has_words:  # the function changes its copy
                after.append(add_to(make.variable(), kind.read(value, named(word).value)))
        total = random.choice(["v1", "v2"] + 2 * ["*total"] * self.has_total)
        if function.has_total:
            arguments["*total"] = named(total)._replace(text=f"&{total}")

        def action(m, mask):
            values = {name: each.value(m) for name, each in arguments.items()}
            m.names[result], new_total = function.run_with(m, mask, values)
            if function.has_total:
                m.assign(total, new_total, mask)

        text = f"{function.name}({', '.join(function.buffers + [each.text for each in arguments.values()])});"
        if function.result_space is not None:
            after.append(access_through(random, make, function.result_space, named(result)))
        elif function.result:
            after.append(add_to(make.variable(), function.result.read(result, named(result).value)))
        call = effect(f"{function.result_type} {result} = " * (function.result_type != "void") + text, action)
        body = sequence([*before, call, *after])
        return Statement(f"{{ {body.text} }}", body.run)

    def private_digests(self):
        return [
            add_to("v1", digest_of("p", lambda m: m.frame)),
            add_to("v2", digest_of("box.words", lambda m: m.frame + PRIVATE_WORDS)),
        ]


class Function(Caller):
    innermost_trips = 4
    INHERITED = "random unit functions spaces generic_spaces uses_groups takes_offset is_linear fields layout"

    def __init__(self, caller, place):
        vars(self).update({name: getattr(caller, name) for name in self.INHERITED.split()})
        random, unit = self.random, self.unit
        self.level, self.name = caller.level + 1, unit.name("function")
        self.has_barriers = place.together and random.random() < 0.35
        self.sub_group_size = caller.sub_group_size * (self.level == 1 and random.random() < 0.35)
        self.has_volatile_variable, self.has_total = False, random.random() < 0.3
        self.branchiness, self.budget = random.choice([0.1, 0.3, 0.45]), random.choice([2, 3, 5])
        self.positions = [f"at{n}" for n in range(random.randrange(4))]
        self.pointers = {unit.name("to"): random.choice(self.spaces) for _ in range(random.randrange(4))}
        self.values = {unit.name("given"): random_passed(random, unit) for _ in range(random.randrange(3))}
        self.make = Expressions(random, unit, self.uses_groups, 2 * self.positions)
        self.choose_result()
        self.end = self.label()
        outer, unit.declarations = unit.declarations, []
        first = [self.read_value(name, kind) for name, kind in self.values.items()]
        block = self.block(Place(2 if self.level == 1 else 1, self.has_barriers, []), random.randint(2, 3))
        if self.level < DEEPEST and (self.has_barriers or self.sub_group_size):
            block = sequence([block, self.call(self.callee(Place(0, False, [])))])
        last = self.private_digests() if random.random() < 0.3 else []
        self.body = sequence([*first, block, *last, self.leave_function()])
        declarations, unit.declarations = "".join(f"  {each}\n" for each in unit.declarations), outer
        self.define(f"{self.item_prologue()}{GROUP_PROLOGUE * self.uses_groups}{BOX}{declarations}")

    def choose_result(self):
        self.result, self.result_space, self.result_type = None, None, "void"
        if self.pointers and self.random.random() < 0.25:
            self.result_space = self.random.choice(list(self.pointers.values()))
            self.result_type = f"{self.result_space} uint*"
        elif self.random.random() < 0.85:
            self.result = random_passed(self.random, self.unit)
            self.result_type = self.result.name

    def define(self, prologue):
        text = prologue + self.body.text
        self.buffers = [name for name in BUFFERS if re.search(rf"\b{name}\b", text) or "MACRO" in text]
        self.buffers = [name for name in self.buffers if name != "shared" or self.has_barriers]
        parameters = [f"{BUFFERS[name]} {name}" for name in self.buffers]
        parameters += [f"uint {name}" for name in ["u0", "u1", "u2", *self.positions]]
        parameters += [f"{space} uint* {name}" for name, space in self.pointers.items()]
        parameters += [f"{kind.name} {name}" for name, kind in self.values.items()]
        parameters += ["private uint* total"] * self.has_total
        self.is_marked = self.random.random() < 0.93
        words = "static " * (self.random.random() < 0.3) + "__attribute__((noinline)) " * self.is_marked
        self.unit.define(f"{words}{self.result_type} {self.name}({', '.join(parameters)}) {{\n{text}\n}}")

    def read_value(self, name, kind):
        value, variable = kind.read(name, named(name).value), self.make.variable()
        if not kind.has_words:
            return add_to(variable, value)
        at = apply(f"{{}} % {STRUCT_WORDS}", lambda a: a % STRUCT_WORDS, self.make.leaf())
        changed = add_to(variable, value._replace(value=lambda m: value.value(m) + 2 * at.value(m) + 1))
        return changed._replace(text=f"{name}.words[{at.text}]++; {changed.text}")

    def leave_function(self):
        value, text = weighted_sum(["v0", "v1", "v2", "q.x", "q.w", "r.code"]), "return;"
        if self.result_space is not None:
            names = [name for name, space in self.pointers.items() if space == self.result_space]
            value = chosen(
                self.make.condition(), self.result_space, *map(named, self.random.choices(names, k=2))
            )
            text = f"return {value.text};"
        elif self.result:
            value = self.random.choice(4 * [value] + [self.make.uniform(), self.make.position()])
            text = f"{{ uint w = {value.text}; {self.result.declare('made', 'w')} return made; }}"

        def run(m, mask):
            m.assign(self.end, value.value(m), mask)
            return np.zeros_like(mask)

        return Statement(text, run)

    def simple_statement(self, place):
        random, make = self.random, self.make
        choices = [
            (3 * (self.level < DEEPEST and self.budget >= 0), lambda: self.call(self.callee(place))),
            (4 * len(self.pointers), self.use_pointer),
            (3 * self.has_total, lambda: add_to("*total", make.any(1))),
            (
                3 * (not self.has_barriers),
                lambda: either(make.condition(), self.leave_function(), sequence([])),
            ),
            (8 * place.together, lambda: random.choice([self.exchange, self.count_locally])()),
            (8 * bool(self.sub_group_size), self.collective),
            (len(place.jumps[:2]), lambda: self.jump(random.choice(place.jumps), make.condition())),
            (2, lambda: self.store(random.randrange(self.fields), make.any(1))),
            (2, lambda: random.choice([add_to_bin, combine])(random, make)),
            (2, self.write_private),
            (2, lambda: random.choice([self.shuffle, self.change_record, self.vector_arithmetic])()),
            (2 * ("tables" in self.unit.features), lambda: idioms.read_table(self, place)),
            (4, lambda: add_to(make.variable(), make.any())),
        ]
        weights, makers = zip(*choices)
        return random.choices(makers, weights)[0]()

    def use_pointer(self):
        space = self.random.choice(list(self.pointers.values()))
        accesses = range(self.random.randint(1, 3))
        return sequence(
            [access_through(self.random, self.make, space, self.pointer(space)) for _ in accesses]
        )

    def run_with(self, m, mask, arguments):
        """Gives the result and `*total`."""
        outer = {name: value for name, value in m.names.items() if FRAME_NAMES.fullmatch(name)}
        m.reset_variables()
        m.names |= arguments
        m.enter_frame(m.frame + FRAME_WORDS)
        m.own[:, m.frame + np.arange(FRAME_WORDS)] = 0
        # The items that make no call need a pointer that numpy can follow, too.
        m.names[self.end] = m.everywhere(1)
        self.body.run(m, mask)
        results = m.names[self.end], m.names.get("*total")
        m.enter_frame(m.frame - FRAME_WORDS)
        m.names |= outer
        return results


class CallingKernel(Caller):
    def declarations(self):
        random = self.random
        self.functions, self.budget = [], min(self.budget, 6)
        self.spaces = 4 * ["private"] + ["global", "local"] + 4 * [GENERIC] * self.unit.has_generic_pointers
        self.generic_spaces = random.choices(
            ["private", "private", "global", "local"], k=random.randint(1, 3)
        )
        # With nothing shared, it does not matter which barriers of two items meet.
        self.has_stray_barriers = not self.shares and not self.sub_group_size and random.random() < 0.25
        self.cell_bytes = 4 * PRIVATE_WORDS * MOST_ITEMS
        place = (
            "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)"
        )
        return (
            f"{super().declarations()}{BOX}"
            f"  global uint* own_global = (global uint*)cells + {PRIVATE_WORDS} * id;\n"
            f"  local uint all_local[{PRIVATE_WORDS * LARGEST_GROUP}];\n"
            f"  local uint* own_local = all_local + {PRIVATE_WORDS} * ({place});\n"
            f"  OWN_LOCAL_START\n"
        )

    @property
    def suits_peers(self):
        return super().suits_peers and not self.has_stray_barriers

    def simple_statement(self, place):
        if self.has_stray_barriers and self.random.random() < 0.3:
            return either(self.make.condition(), BARRIER, sequence([]))
        if self.sub_group_size and self.random.random() < 0.1:
            return sequence([update_under_lock(self.random, self.make), self.collective()])
        if self.random.random() < 0.45:
            return self.call(self.callee(place))
        return super().simple_statement(place)

    def last_calls(self):
        function = self.callee(Place(0, False, []))
        if function.is_marked or function.sub_group_size:
            return [self.call(function) for _ in range(self.random.choice([1] * 9 + [7]))]
        call = self.call(function)  # so many copies are costly
        loop = f"#pragma unroll\nfor (int copy = 0; copy < {UNROLLED_CALLS}; ++copy) {call.text}"
        return [Statement(loop, sequence(UNROLLED_CALLS * [call]).run)]

    def results(self, body):
        last = [*self.last_calls(), *self.private_digests()]
        self.has_own_local = "(own_local + " in "".join(
            [body.text, sequence(last).text, *self.unit.definitions]
        )
        last += [add_to("v0", digest_of("own_local", lambda m: LOCAL_START))] * self.has_own_local
        return [*last, *super().results(body)]

    def complete(self, source):
        return source.replace("OWN_LOCAL_START", "vstore8((uint8)0, 0, own_local);" * self.has_own_local)

    def run(self, machine):
        machine.own = np.zeros((machine.count, FIRST_FRAME + (DEEPEST + 1) * FRAME_WORDS), U32)
        machine.enter_frame(FIRST_FRAME)
        cells = machine.cells[: 4 * PRIVATE_WORDS * machine.count].view(U32).reshape(-1, PRIVATE_WORDS)
        own_global = machine.own[:, GLOBAL_START:LOCAL_START]
        own_global[:] = cells
        super().run(machine)
        cells[:] = own_global
