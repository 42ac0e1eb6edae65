"""Random expressions of any scalar or vector type, as text alone. Each has one value for any input."""

import re
from collections import namedtuple

BITS = {"char": 8, "short": 16, "int": 32, "long": 64}
BITS |= {f"u{name}": bits for name, bits in BITS.items()} | {"half": 16, "float": 32, "double": 64}
SIGNED = {8: "char", 16: "short", 32: "int", 64: "long"}
COMPONENTS = "0123456789abcdef"


class Type(namedtuple("Type", "base width")):
    def __str__(self):
        return self.base + (str(self.width) if self.width > 1 else "")

    @property
    def bits(self):
        return BITS[self.base]

    @property
    def is_real(self):
        return self.base in ("half", "float", "double")

    @property
    def signed(self):
        return Type(SIGNED[self.bits], self.width)

    @property
    def unsigned(self):
        return Type("u" + SIGNED[self.bits], self.width)

    @property
    def scalar(self):
        return Type(self.base, 1)


# A, B and C are operands of the type T, whose element is E. U is the unsigned type of its size.
INTEGER_PATTERNS = [
    *("A ^ B", "A & B", "A | B", "~A", "A >> B", "A >> (E)3", "(A >> (E)2) - (B >> (E)2)"),
    *("A / ((B & (E)63) | (E)1)", "A % ((B & (E)63) | (E)1)", "A / (E)7", "A % (E)10", "A / (E)4"),
    *(f"{name}(A, B)" for name in "min max add_sat sub_sat hadd rhadd mul_hi rotate".split()),
    *("as_T(abs(A))", "as_T(abs_diff(A, B))", "clz(A)", "ctz(A)", "popcount(A)", "bitselect(A, B, C)"),
    *("mad_sat(A, B, C)", "clamp(A, (T)5, (T)100)", "select(A, B, C)"),
]
# These overflow. They are done in T, or else in U, and then for scalars in at least 32 bits.
WRAPPING_PATTERNS = 3 * ["A + B", "A - B", "A * B"] + ["A << B", "A << (E)1", "-A", "A * B + C"]
# The sign of a zero from fmin or fmax is not specified.
REAL_PATTERNS = [
    *3 * ("A + B", "A - B", "A * B", "A * B + C"),
    *("A / B", "A / (E)4", "-A", "fma(A, B, C)", "mad(A, B, C)", "sqrt(fabs(A))", "copysign(A, B)"),
    *("fmin(A, B) + (E)0", "fmax(A, B) + (E)0", "step(A, B)", "sign(A)", "mix(A, B, (E)0.25f)", "fdim(A, B)"),
    *(f"{name}(A)" for name in "floor ceil rint round trunc".split()),
]
LONG_REAL_PATTERNS = [
    *(f"{name}(A)" for name in "exp log sin cos tanh cbrt erf rsqrt asinh exp2 sinpi logb".split()),
    *(f"{name}(A, B)" for name in "pow atan2 fmod hypot remainder nextafter".split()),
]
# Platforms may round these differently.
INEXACT = ("A / B", "A / (E)4", "A * B + C", "mad(A, B, C)", "sqrt(fabs(A))", "mix(A, B, (E)0.25f)")


def random_type(random, exact):
    bases = [base for base in BITS if base != "half" or not exact] + ["float", "float", "uchar"]
    return Type(random.choice(bases), random.choice([1, 1, 1, 1, 2, 3, 4, 4, 8, 16]))


class TypedExpressions:
    """`make` gives the `uint` expressions and indices. `variables` maps what can be read to its type.
    `exact` keeps to operations that give the same bits on every platform."""

    def __init__(self, random, make, variables, exact):
        self.exact = exact
        self.random = random
        self.make = make
        self.variables = variables

    def resize(self, text, source, width):
        if source.width == width and self.random.random() < 0.7:
            return text
        if source.width == 1:
            return f"(({Type(source.base, width)})({text}))"
        return f"({text}).s" + "".join(self.random.choices(COMPONENTS[: source.width], k=width))

    def convert(self, text, source, to):
        text = self.resize(text, source, to.width)
        if source.base == to.base:
            return text
        if source.bits == to.bits and not to.is_real and self.random.random() < 0.3:
            return f"as_{to}({text})"
        saturates = not to.is_real and (source.is_real or self.random.random() < 0.4)
        rounding = self.random.choice(["", "", "", "_rte", "_rtz", "_rtp", "_rtn"])
        return self.tame(f"convert_{to}{'_sat' * saturates}{rounding}({text})", to)

    @staticmethod
    def tame(text, kind):
        """The bits of a NaN are not specified, and an infinity would hide what follows."""
        return f"finite_{kind}({text})" if kind.is_real else text

    def load(self, kind):
        if kind.is_real:
            source = Type(self.random.choice(["char", "short", "int"]), kind.width)
            return self.fill("A * (E)0.015625f", kind, lambda: self.convert(self.load(source), source, kind))
        index = self.make.index().text
        if kind.bits * kind.width > 128:
            index = f"({index}) & 2047"
        if kind.width > 1 and self.random.random() < 0.5:
            return f"vload{kind.width}({index}, (global const {kind.base}*)in + 1)"
        return f"((global const {kind}*)in)[{index}]"

    def leaf(self, kind):
        choice = self.random.randrange(8)
        if choice < 4:
            same = [name for name, each in self.variables.items() if each == kind]
            name = self.random.choice(2 * same + list(self.variables))
            return self.convert(name, self.variables[name], kind)
        if choice < 6:
            return self.load(kind)
        return self.convert(self.make.leaf().text, Type("uint", 1), kind)

    def fill(self, pattern, kind, operand):
        words = {"T": lambda: str(kind), "E": lambda: kind.base, **dict.fromkeys("ABC", operand)}
        text = "".join(words[letter]() if letter in words else letter for letter in pattern)
        return self.tame(f"(({kind})({text}))", kind)

    def wrapping(self, kind, depth):
        wide = "(uint)" if kind.width == 1 and kind.bits < 32 else ""
        pattern = self.random.choice(WRAPPING_PATTERNS)
        if kind == kind.signed and not wide and "E" not in pattern and "overflow" in self.make.unit.features:
            view = f"OURS(as_{kind}, as_{kind.unsigned})"
            return f"as_{kind}({re.sub('[ABC]', lambda _: f'{view}({self.any(kind, depth)})', pattern)})"
        text = self.fill(pattern, kind.unsigned, lambda: f"{wide}as_{kind.unsigned}({self.any(kind, depth)})")
        return f"as_{kind}({text})"

    def comparison(self, kind, depth):
        return (
            f"{self.any(kind, depth)} {self.random.choice(['<', '>=', '==', '!='])} {self.any(kind, depth)}"
        )

    def condition(self):
        kind = self.random.choice(list(self.variables.values()))
        text = self.comparison(kind, 0)
        return text if kind.width == 1 else f"{self.random.choice(['any', 'all'])}({text})"

    def rearranged(self, kind, depth):
        """Something that mixes the components."""
        if kind.width in (2, 4, 8, 16) and self.random.random() < 0.5:
            return f"shuffle({self.any(kind, depth)}, {self.any(kind.unsigned, 0)})"
        if kind.width in (2, 4, 8, 16):
            half = Type(kind.base, kind.width // 2)
            return f"(({kind})({self.any(half, depth)}, {self.any(half, 0)}))"
        if kind.width == 1 and kind.is_real and not self.exact:
            vector = Type(kind.base, self.random.randint(2, 4))
            return self.tame(f"dot({self.any(vector, depth)}, {self.any(vector, 0)})", kind)
        if kind.width == 1 and kind.bits > 8 and not kind.is_real:
            width = self.random.choice([each for each in (2, 4, 8) if kind.bits // each >= 8])
            return f"as_{kind}({self.any(Type(SIGNED[kind.bits // width], width), depth)})"
        return self.leaf(kind)

    def any(self, kind, depth=2):
        choice = self.random.randrange(12) if depth else 0
        depth -= 1
        if choice < 2:
            return self.leaf(kind)
        if choice == 2:
            source = random_type(self.random, self.exact)._replace(width=kind.width)
            return self.convert(self.any(source, depth), source, kind)
        if choice == 3:
            test = self.comparison(kind, 0) if self.random.random() < 0.6 else self.make.condition().text
            return f"(({kind})({test} ? {self.any(kind, depth)} : {self.any(kind, 0)}))"
        if choice == 4:
            return self.rearranged(kind, depth)
        if not kind.is_real and choice < 8:
            return self.wrapping(kind, depth)
        patterns = REAL_PATTERNS if kind.is_real else INTEGER_PATTERNS
        if self.exact:
            patterns = [each for each in patterns if each not in INEXACT]
        elif kind.is_real and kind.width <= 4 and choice == 5:
            patterns = LONG_REAL_PATTERNS
        return self.fill(self.random.choice(patterns), kind, lambda: self.any(kind, depth))
