"""Random kernels with what only an engine can do: loops of run-time length, ranges of up to three dimensions,
computed addresses, local memory, barriers, atomics, private arrays, clamped stencils and single work-items.

compare.py reads the range from the kernel's name. Every index is brought into its array, and work-items
meet only across barriers or in atomic operations whose order cannot show.
"""
from random_pipelines import INTEGERS, SCALARS, KernelWriter

ITEMS = 96  # as in compare.py
GROUP = 12
SIZE = 3 * ITEMS  # of a buffer, at least
MIRROR = "#define mirror(x, n) ((x) < 0 ? -(x) : (x) >= (n) && (x) < 2 * (n) ? 2 * (n) - 1 - (x) : (x))"


class EngineWriter(KernelWriter):
    def __init__(self, seed):
        super().__init__(seed)
        self.dimensions = self.pick(0, 1, 1, 2, 3)  # none for a single work-item
        self.name += f"_{self.dimensions}d" if self.dimensions else "_task"
        self.large_operators = 2

    def spend(self):
        self.large_operators -= 1
        return self.large_operators >= 0

    def index(self, length):
        return f"(ushort)({self.pick(*self.integer_variables())} + {self.random.randrange(40)}u) % {length}"

    def load(self):
        name, type_, stride = self.pick(*self.inputs)
        counter = self.pick("0", *self.counters, *self.counters)
        place = self.pick(f"{stride} * i + {counter}", f"i + {self.random.randrange(5)} + {counter}", counter,
                          f"{SIZE} - i - {counter}", f"i % 8 * width + {counter}",
                          f"i + 2 * width - {counter}", self.index(SIZE))
        return self.pick(f"{name}[{place}]", f"*({name} + ({place}))"), type_

    def loop(self, depth, effects):
        counter = self.fresh("k")
        count = self.pick("width", "width - 6", "i % 5", f"({self.leaf('uchar')} & 7)", "6", "width - 11")
        head = self.pick(f"for (int {counter} = 0, end = {count}; {counter} < end; ++{counter})",
                         f"for (int {counter} = {count}; {counter} > 0; {counter} -= {self.pick(1, 2)})",
                         f"for (int {counter} = i & 3, end = {count}; {counter} <= end; {counter} += 3)")
        self.counters.append(counter)
        self.variables.append((counter, "int", False))
        inner = self.loop(depth - 1, effects) if len(self.counters) < 2 and self.random.random() < 0.3 else []
        lines = self.block(head, depth, effects, inner)
        if self.random.random() < 0.4:
            jump = f"  if {self.condition(0)} {self.pick('break', 'continue')};"
            lines.insert(self.pick(1, len(lines) - 1), jump)
        self.counters.pop()
        self.variables.pop()
        return [self.pick("", "", "#pragma unroll 1", "#pragma unroll 2", "#pragma unroll 3"), *lines]

    def stencil(self):
        name, type_, stride = self.pick(*self.inputs)
        edge = self.pick("clamp({}, 0, width)", "min(max({}, 10), 30)", "max({}, width)",
                         "min({}, 4 * width)", "mirror({}, width)", "({} + 9) % width", "({} + 9) / width",
                         "({} + 9 & 31)", "clamp({} - width / 2, 0, 70)")
        counter = self.pick("0", "(int)get_global_id(0) / width", *self.counters)
        taps = [f"{name}[{stride} * {edge.format(f'(int)get_global_id(0) + {counter} + {tap}')}"
                f" + {self.random.randrange(stride + 1)}]" for tap in self.random.sample(range(-3, 4), 3)]
        return " ".join(f"sum = sum * 5 + {self.convert(tap, type_, 'uint')};" for tap in taps)

    def window(self):
        """A loop whose bounds follow the id, but for the edges."""
        name, type_, _ = self.pick(*self.inputs)
        j, x = self.fresh("j"), "(int)get_global_id(0)"
        tap = self.convert(f"{name}[{self.pick(j, f'{x} + 2 - {j}')}]", type_, "uint")
        return f"for (int {j} = max({x} - width, 2); {j} < {x} + 2; ++{j}) sum = sum * 7 + {tap};"

    def walked(self):
        """A place in `out` that passes of a single work-item's loop may or may not share."""
        return f"out[{self.pick(1, 1, 2)} * {self.pick('i', *self.counters)} + {self.random.randrange(3)}]"

    def exchange(self, type_):
        """Each work-item leaves a value in local memory, and takes up a neighbour's."""
        array = self.pick("shared", "spare", "(width & 1 ? shared : spare)")
        other = self.pick(f"{GROUP - 1} - me", f"(me + {self.pick(1, 5)}) % {GROUP}", "3", self.index(GROUP))
        name, target, _ = self.pick(*[each for each in self.variables if each[2]])
        lines = [f"{array}[me] = {self.value(type_, 1)};", "barrier(CLK_LOCAL_MEM_FENCE);",
                 f"{name} = {self.convert(f'{array}[{other}]', type_, target)};",
                 "barrier(CLK_LOCAL_MEM_FENCE);"]
        rounds = self.pick("", "width - 9", "1 + get_group_id(0) % 3")
        return [f"for (int round = 0; round < {rounds}; ++round) {{", *lines, "}"] if rounds else lines

    def count_locally(self):
        operation = self.pick("add", "max", "xor", "min")
        return ["if (me < 4) counts[me] = 100;", "barrier(CLK_LOCAL_MEM_FENCE);",
                f"atomic_{operation}(counts + {self.index(4)}, {self.leaf('uint')});",
                "barrier(CLK_LOCAL_MEM_FENCE);", "sum += counts[me & 3];", "barrier(CLK_LOCAL_MEM_FENCE);"]

    def ring(self):
        """An array that a loop walks round."""
        ring, t, length = self.fresh("ring"), self.fresh("t"), self.pick(4, 5, 8)
        wrap = f"% {length}" if length == 5 else self.pick(f"% {length}", f"& {length - 1}")
        a, b, c = (f"{ring}[({t} + {self.random.randrange(9)}) {wrap}]" for _ in range(3))
        c = self.pick(c, c, c, f"{ring}[1]", f"{ring}[2 * {t} {wrap}]")
        return [f"uint {ring}[{length}] = {{sum, i, 3, width}};", f"#pragma unroll {self.pick(1, 2)}",
                f"for (int {t} = {self.pick(0, 3)}; {t} < {self.pick(12, 15)}; ++{t})",
                f"  {self.pick('', f'if ({t} != i % 9) ')}{a} += {b} * 3 ^ {c};",
                f"sum += {ring}[0] + 5 * {ring}[3];"]

    def write_rows(self):
        """Each work-item reads rows that lie far apart, and writes a short row or a place in a column."""
        source, result = self.pick(*INTEGERS), self.pick(*INTEGERS)
        pitch = self.pick("width", "width * 300", "1000")
        count = self.pick("width - 8", "i % 4", "(ends[i] & 3)")
        guard = self.pick("", "", "if (sum & 1) ", "if (k != 1) ")
        body = ["int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1);",
                "int i = (get_global_id(2) * get_global_size(1) + y) * get_global_size(0) + x;",
                "uint sum = i;", self.pick("", "#pragma unroll 2", "#pragma unroll 3"),
                f"for (int k = 0; k < {count}; ++k) {{",
                f"  if (x * {pitch} + k < {SIZE}) sum = sum * 3 + in[x * {pitch} + k];",
                f"  {guard}rows[i * (width - 8) + k] = sum + k;",
                self.pick("", "  if (sum & 2) rows[i * (width - 8) + k / 2] = k;"), "}",
                "columns[x * get_global_size(1) * get_global_size(2)"
                " + get_global_id(2) * get_global_size(1) + y] = sum;"]
        parameters = f"global const {source}* in, global const int* ends, global {result}* rows," \
                     f" global {result}* columns, int width"
        return "\n".join([f"kernel void {self.name}({parameters}) {{", *filter(None, body), "}"]) + "\n"

    def write(self):
        if self.dimensions and self.random.random() < 0.15:
            return self.write_rows()
        if self.random.random() < 0.3:
            self.add_table()
        self.inputs = [(name, self.pick(*SCALARS), self.pick(1, 1, 2, 3)) for name in "ab"]
        result, total, shared = self.pick(*SCALARS), self.pick("int", "uint", "ulong"), self.pick(*SCALARS)
        cooperates = self.dimensions and self.random.random() < 0.45
        self.variables = [("i", "int", False), ("sum", "uint", True)]
        row = "(get_global_id(2) * get_global_size(1) + get_global_id(1))"
        body = ["int i = get_global_id(0) - get_global_offset(0)"
                + (f" + {row} * get_global_size(0);" if self.dimensions > 1 else ";"),
                "uint sum = get_global_id(0);"]
        if self.dimensions > 1 and self.random.random() < 0.4:
            last, first = self.dimensions - 1, "(get_global_id(0) - get_global_offset(0))"
            row = first if last == 1 else f"({first} * get_global_size(1) + get_global_id(1))"
            body[0] = f"int i = {row} * get_global_size({last}) + get_global_id({last});"
        if not self.dimensions:
            body = ["int i = width - 9;", "uint sum = width;"]
        elif cooperates:
            body += [f"local {shared} shared[{GROUP}];", "local uint counts[4];",
                     "int me = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0)"
                     " + get_local_id(0);"]
        else:
            body.append(self.pick("if (i >= 91) return;", "sum += get_group_id(0) * 7 + get_local_id(1);",
                                  ""))
        place = self.pick("3 * i + {}", f"i + {ITEMS} * {{}}", f"i * 37 % {ITEMS} * 3 + {{}}")

        def own():
            if not self.dimensions and self.random.random() < 0.7:
                return self.walked()
            return f"out[{place.format(self.pick('0', '1', '2', '(' + self.index(3) + ')'))}]"

        atomic = self.pick("add", "add", "sub", "min", "max", "and", "or", "xor")
        effects = [lambda: f"{own()} = {self.value(result, 1)};",
                   lambda: f"sum += {self.convert(own(), result, 'uint')};",
                   lambda: f"sum = sum * 3 + {self.convert(*self.load(), 'uint')};"]
        effects.append(lambda: f"if ({self.condition(0)}) {own()} = {self.value(result, 0)}; "
                               f"else {own()} = {self.value(result, 0)};")
        if result != "float":
            effects.append(lambda: f"{own()} ^= {self.value(result, 1)};")
        if self.dimensions:
            effects += [self.stencil, self.window]
        if self.random.random() < 0.5:
            effects.append(lambda: f"atom_{atomic}(totals + {self.index(50)}, {self.value(total, 1)});")
        if self.random.random() < 0.4:
            type_, length = self.pick(*INTEGERS, "float"), self.pick(5, 40)
            body.append(f"{type_} scratch[{length}];")
            body.append(f"for (int k = 0; k < {length}; ++k) scratch[k] = ({type_})(k + i);")
            self.arrays.append(("scratch", type_, length))
            effects += [lambda: f"scratch[{self.index(length)}] = {self.value(type_, 1)};",
                        lambda: f"sum ^= {self.convert(f'scratch[{self.index(length)}]', type_, 'uint')};"]
        if self.random.random() < 0.2:
            body += self.ring()
        body += self.declare()
        for _ in range(self.pick(1, 2)):
            body += self.loop(self.pick(1, 2), effects) + self.statement(1, effects)
            if cooperates:
                body += self.exchange(shared) if self.random.random() < 0.7 else self.count_locally()
        body += [self.pick(*effects)(), effects[0](), f"check[i] {self.pick('=', '^=')} {self.checksum()};"]

        parameters = [f"global const {type_}* {name}" for name, type_, _ in self.inputs]
        parameters += [f"global {result}* out", "global uint* check", f"global {total}* totals", "int width"]
        parameters += [f"local {shared}* spare"] * cooperates
        lines = [MIRROR, *self.declarations, f"kernel void {self.name}({', '.join(parameters)}) {{",
                 *["  " + line for line in body if line], "}"]
        return "\n".join(lines) + "\n"
