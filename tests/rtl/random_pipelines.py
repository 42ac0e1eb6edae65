"""Writes seeded random kernels that stream, and so become pipelines.

The kernels have no race and no undefined behaviour, and never look at the bits of a NaN.
"""
import random

BITS = {"char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32, "long": 64, "ulong": 64}
INTEGERS = list(BITS)
SCALARS = INTEGERS + ["int", "uint", "float", "float"]
FLOATS = ["0.0f", "-0.0f", "1.0f", "0.5f", "-3.0f", "0.1f", "1e-38f", "1e-42f", "3e38f", "16777215.0f",
          "INFINITY"]
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
ROUNDINGS = ["", "_rte", "_rtz", "_rtp", "_rtn"]

PRELUDE = """\
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
uint bits_of(float x) { return isnan(x) ? 0x7fc00000 : as_uint(x); }
"""


class KernelWriter:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"random{seed}"
        self.declarations = []  # at program scope
        self.variables = []  # (name, type, whether it may be assigned)
        self.arrays = []  # (name, type, length)
        self.helpers = []  # (name, result type, argument type)
        self.inputs = []  # (name, type, stride)
        self.counters = []
        self.names = 0
        self.large_operators = 5  # dividers and float units still to be spent

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def spend(self):
        cost = 3 ** len(self.counters)
        affordable = self.large_operators >= cost
        self.large_operators -= cost * affordable
        return affordable

    def constant(self, type_):
        if type_ == "float":
            return self.pick(*FLOATS, f"{self.random.uniform(-100, 100):.4f}f")
        bits = BITS[type_]
        power = 1 << self.random.randrange(bits)
        value = self.pick(self.random.randrange(12), power, power - 1, -power, self.random.getrandbits(bits))
        return f"({type_}){value % (1 << bits):#x}UL"

    def convert(self, text, source, type_):
        if source == type_:
            return text
        if "float" not in (source, type_):
            return self.pick(f"({type_})({text})", f"({type_})({text})", f"convert_{type_}_sat({text})")
        if not self.spend():
            return f"as_float((uint)({text}))" if type_ == "float" else f"({type_})bits_of({text})"
        return f"convert_{type_}{'' if type_ == 'float' else '_sat'}{self.pick('', *ROUNDINGS)}({text})"

    def load(self):
        name, type_, stride = self.pick(*self.inputs)
        near = self.pick("0", "0", str(self.random.randint(-4, 4)), "40", *self.counters,
                         f"({self.pick(*self.integer_variables())} & 1)")
        return f"{name}[{stride} * i + {near}]", type_

    def integer_variables(self):
        return [name for name, type_, _ in self.variables if type_ != "float"]

    def leaf(self, type_):
        roll = self.random.random()
        if roll < 0.15:
            return self.constant(type_)
        if roll < 0.35 and self.inputs:
            return self.convert(*self.load(), type_)
        recent = self.variables[-6:]
        name, source, _ = self.pick(*recent, *[each for each in self.variables if each[1] == type_] * 2)
        return self.convert(name, source, type_)

    def condition(self, depth):
        if depth > 0 and self.random.random() < 0.3:
            return f"({self.condition(depth - 1)} {self.pick('&&', '||', '!=')} !{self.condition(depth - 1)})"
        type_ = self.pick(*SCALARS)
        if type_ != "float" and self.random.random() < 0.3:
            return f"(({self.value(type_, depth)} & {1 << self.random.randrange(7)}) != 0)"
        return f"({self.value(type_, depth)} {self.pick(*COMPARISONS)} {self.value(type_, depth)})"

    def value(self, type_, depth):
        if depth <= 0:
            return self.leaf(type_)
        roll = self.random.random()
        if roll < 0.1:
            test = self.condition(depth - 1)
            return f"({type_})({test} ? {self.value(type_, depth - 1)} : {self.leaf(type_)})"
        if roll < 0.2:
            source = self.pick(*SCALARS)
            return self.convert(self.value(source, depth - 1), source, type_)
        if roll < 0.3 and self.arrays:
            name, source, length = self.pick(*self.arrays)
            return self.convert(f"{name}[{self.value('ushort', depth - 1)} % {length}]", source, type_)
        if roll < 0.4 and self.helpers:
            name, result, argument = self.pick(*self.helpers)
            call = f"{name}({self.value(argument, depth - 1)}, {self.leaf('uint')})"
            return self.convert(call, result, type_)
        a, b, c = self.value(type_, depth - 1), self.value(type_, depth - 1), self.leaf(type_)
        if type_ == "float":
            return self.float_value(a, b, c)
        return f"({type_})({self.integer_value(type_, a, b, c)})"

    def float_value(self, a, b, c):
        if self.random.random() < 0.75 and self.spend():
            return self.pick(f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} * {b} + {c})",
                             f"({c} - {a} * {b})", f"fma({a}, {b}, {c})", f"mad({a}, {b}, {c})",
                             self.pick(f"({a} / {b})", f"sqrt({a})"))
        return self.pick(f"fmin({a}, {b})", f"fmax({a}, {b})", f"fabs({a})", f"(-({a}))",
                         f"{self.pick('floor', 'ceil', 'trunc', 'rint')}({a})", f"step({a}, {b})")

    def integer_value(self, type_, a, b, c):
        wide = "ulong" if BITS[type_] == 64 else "uint"
        kind = self.pick("wrap", "wrap", "wrap", "logic", "shift", "divide", "builtin", "builtin", "vector")
        if kind == "divide" and self.spend():
            divisor = self.pick(b, self.constant(type_))
            return f"{a} {self.pick('/', '%')} (({divisor} == 0 || {divisor} == ({type_})-1) ? 7 : {divisor})"
        if kind == "logic":
            return self.pick(f"{a} & {b}", f"{a} | {b}", f"{a} ^ {b}", f"~{a}", f"!{a}", f"{a} < {b}")
        if kind == "shift":
            amount = self.pick(b, str(self.random.randrange(BITS[type_])))
            return self.pick(f"({wide}){a} << {amount}", f"{a} >> {amount}")
        if kind == "builtin":
            two = self.pick("min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "abs_diff", "rotate",
                            "mul_hi")
            three = self.pick("mad_hi", "mad_sat", "bitselect", "select")
            return self.pick(f"{two}({a}, {b})", f"{two}({a}, {b})", f"{three}({a}, {b}, {c})",
                             f"{self.pick('abs', 'clz', 'popcount')}({a})",
                             f"clamp({a}, min({b}, {c}), max({b}, {c}))")
        if kind == "vector":
            element, lanes = self.pick(("uchar", 4), ("char", 4), ("ushort", 2), ("short", 2))
            x, y = (f"as_{element}{lanes}((uint){each})" for each in (a, b))
            vector = self.pick(f"add_sat({x}, {y})", f"({x} ^ {y}).s{'1032'[:lanes]}", f"{x} < {y}",
                               f"max({x}, {y}) >> ({element})3", f"select({x}, {y}, {x} > {y})")
            return f"as_uint({vector})"
        return f"({wide}){a} {self.pick('+', '+', '-', '*')} ({wide}){self.pick(b, b, self.constant(type_))}"

    def declare(self):
        type_, name = self.pick(*SCALARS), self.fresh("v")
        text = f"{type_} {name} = {self.value(type_, self.pick(1, 2))};"
        self.variables.append((name, type_, True))
        return [text]

    def assign(self):
        name, type_, _ = self.pick(*[each for each in self.variables if each[2]])
        return [f"{name} = {self.value(type_, self.pick(1, 2))};"]

    def block(self, head, depth, effects, tail=()):
        scope = len(self.variables)
        lines = [line for _ in range(self.pick(1, 2)) for line in self.statement(depth - 1, effects)]
        lines += self.assign() + list(tail)
        del self.variables[scope:]
        return [head + " {", *["  " + line for line in lines], "}"]

    def loop(self, depth, effects):
        counter = self.fresh("k")
        self.counters.append(counter)
        self.variables.append((counter, "int", False))
        count = self.pick(2, 3)
        head = self.pick(f"for (int {counter} = 0; {counter} < {count}; ++{counter})",
                         f"for (int {counter} = {count}; {counter} > 0; {counter}--)")
        lines = self.block(head, depth, effects)
        if self.random.random() < 0.5:
            jump = f"  if {self.condition(0)} {self.pick('break', 'continue')};"
            lines.insert(self.pick(1, len(lines) - 1), jump)
        self.counters.pop()
        self.variables.pop()
        return lines

    def statement(self, depth, effects):
        kind = self.pick("declare", "assign", "effect", *["if", "if", "loop", "switch"] * (depth > 0))
        if kind == "if":
            lines = self.block(f"if {self.condition(1)}", depth, effects)
            return lines + (self.block("else", depth, effects) if self.random.random() < 0.5 else [])
        if kind == "loop" and not self.counters:
            return self.loop(depth, effects)
        if kind == "switch":
            lines = [f"switch ({self.leaf('uint')} & 3) {{"]
            for label in ("case 0:", "case 2:", "default:"):
                lines += [f"  {label} {self.assign()[0]}{self.pick(' break;', ' break;', '')}"]
            return lines + ["}"]
        if kind == "effect" and effects:
            return [self.pick(*effects)()]
        return self.declare() if kind == "declare" else self.assign()

    def add_table(self):
        name, type_ = self.fresh(self.name + "_table"), self.pick(*SCALARS)
        length = self.pick(3, 8, 21, 64, 300)
        entries = ", ".join(self.constant(type_) for _ in range(length))
        self.declarations.append(f"constant {type_} {name}[{length}] = {{{entries}}};")
        self.arrays.append((name, type_, length))

    def add_helper(self):
        name, result, argument = self.fresh(self.name + "_helper"), self.pick(*INTEGERS), self.pick(*INTEGERS)
        budget, self.large_operators = self.large_operators, 0
        self.variables = [("x", argument, True), ("y", "uint", True)]
        body = [f"if {self.condition(0)} return {self.value(result, 1)};", *self.statement(1, []),
                f"return {self.value(result, 1)};"]
        head = f"{result} {name}({argument} x, uint y) {{"
        self.declarations += [head, *["  " + line for line in body], "}"]
        self.helpers.append((name, result, argument))
        self.large_operators = budget

    def checksum(self):
        """Depends on every variable, so that little of the kernel is dead."""
        words = [f"bits_of({name})" if type_ == "float" else f"(uint)({name} ^ (ulong){name} >> 29)"
                 for name, type_, assignable in self.variables if assignable]
        return " + ".join(f"rotate({word}, {5 * place % 32}u)" for place, word in enumerate(words))

    def write(self):
        if self.random.random() < 0.4:
            self.add_table()
        if self.random.random() < 0.4:
            self.add_helper()
        self.inputs = [(name, self.pick(*SCALARS), self.pick(1, 1, 1, 2, 3)) for name in "ab"]
        scalar, fixed, result, total = (self.pick(*SCALARS), self.pick(*SCALARS), self.pick(*SCALARS),
                                        self.pick("int", "uint", "long", "ulong"))
        stride = self.pick(1, 1, 2, 3)
        self.variables = [("i", self.pick("int", "uint", "ulong"), False), ("s", scalar, True)]
        self.arrays.append(("fixed", fixed, self.pick(1, 2, 5)))
        body = [f"{self.variables[0][1]} i = get_global_id(0);", self.pick("if (i >= n) return;", "")]
        for name, type_, step in self.inputs:
            body.append(f"{type_} {name}0 = {name}[{step} * i];")
            self.variables.append((name + "0", type_, True))

        def own():
            return f"out[{stride} * i + {self.random.randrange(stride)}]"

        atomic = self.pick("add", "sub", "min", "max", "and", "or", "xor")
        effects = [lambda: f"{own()} = {self.value(result, 1)};",
                   lambda: f"s = {self.convert(own(), result, scalar)};",
                   lambda: f"if ({self.condition(0)} && {self.leaf('uint')} % 4 == 1) return;"]
        if self.random.random() < 0.4:
            effects.append(lambda: f"atom_{atomic}(totals + {self.pick(0, 1)}, {self.value(total, 1)});")
        if self.random.random() < 0.3:
            type_ = self.pick(*SCALARS)
            body.append(f"{type_} scratch[3] = {{{self.leaf(type_)}, {self.leaf(type_)}}};")
            self.arrays.append(("scratch", type_, 3))
            effects.append(lambda: f"scratch[{self.leaf('uchar')} % 3] = {self.value(type_, 1)};")
        body += self.declare()
        for _ in range(self.pick(2, 3, 4)):
            body += self.statement(self.pick(1, 1, 2), effects)
        body += [self.pick(*effects)(), effects[0](), f"check[i] = {self.checksum()};"]

        parameters = [f"global const {type_}* {name}" for name, type_, _ in self.inputs]
        parameters += [f"constant {fixed}* fixed", f"global {result}* out", "global uint* check",
                       f"global {total}* totals", f"{scalar} s", "int n"]
        lines = [*self.declarations, f"kernel void {self.name}({', '.join(parameters)}) {{",
                 *["  " + line for line in body if line], "}"]
        return "\n".join(lines) + "\n"
