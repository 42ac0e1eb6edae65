#!/usr/bin/env python3
"""Prints coefficients.h: minimax polynomials by Remez's exchange, and constants in several parts.

Usage: kernel-lib/math/fit.py > kernel-lib/math/coefficients.h   (needs mpmath)
"""

import itertools
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore[import]

Real = Any  # an mpmath number
Function = Callable[[Real], Real]

GRID_POINTS = 600
EXCHANGES = 8


@dataclass(frozen=True)
class Format:
    bits: int
    precision: int
    largest_exponent: int

    def pick(self, for_float: Any, for_double: Any) -> Any:
        return for_float if self.bits == 32 else for_double

    def literal(self, value: Real) -> str:
        digits, exponent = float(rounded(value, self.precision)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.pick('f', '')}"


@dataclass(frozen=True)
class Fit:
    """A polynomial for `target`. Its error times `weight` is the relative error of the builtin."""

    name: str
    meaning: str
    terms: int  # none if the format does not use it
    interval: tuple[float, float]
    target: Function
    weight: Function


def rounded(value: Real, precision: int) -> Real:
    with mp.workprec(precision):
        return +value


def alternating_peaks(errors: list[float], count: int) -> list[int]:
    runs = itertools.groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(fit: Fit) -> tuple[list[Real], Real]:
    """Returns the coefficients, lowest first, and the largest weighted error before they are rounded."""
    low, high = fit.interval
    grid = [low + (high - low) * (1 - mp.cospi((i + 0.5) / GRID_POINTS)) / 2 for i in range(GRID_POINTS)]
    targets = [fit.target(x) for x in grid]
    weights = [abs(fit.weight(x)) for x in grid]
    peaks = [int((i + 0.4) * GRID_POINTS / (fit.terms + 1)) for i in range(fit.terms + 1)]
    for _ in range(EXCHANGES):
        rows = [[grid[i] ** k for k in range(fit.terms)] + [(-1) ** n / weights[i]]
                for n, i in enumerate(peaks)]
        coefficients = list(mp.lu_solve(rows, [targets[i] for i in peaks]))[:-1]
        errors = [(mp.polyval(coefficients[::-1], x) - y) * w for x, y, w in zip(grid, targets, weights)]
        peaks = alternating_peaks([float(error) for error in errors], fit.terms + 1)
    return coefficients, max(abs(error) for error in errors)


def odd_fit(name: str, meaning: str, terms: int, limit: float, function: Function) -> Fit:
    """function(x) = x + x^3 P(x^2), for |x| up to `limit`."""
    return Fit(name, f"{meaning} = x + x^3 P(x^2)", terms, (0, limit**2),
               lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
               lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)))


def exponential_fits(form: Format) -> Iterator[Fit]:
    yield Fit("exp", "e^x = 1 + x + x^2 P(x)", form.pick(5, 10), (-0.347, 0.347),
              lambda x: (mp.expm1(x) - x) / x**2, lambda x: x**2 / mp.expm1(x))
    yield Fit("exp2", "2^x = 1 + x P(x)", form.pick(6, 11), (-0.5, 0.5),
              lambda x: (2**x - 1) / x, lambda x: 1 / 2**x)
    yield Fit("exp10", "10^x = 1 + x P(x)", form.pick(6, 11), (-0.151, 0.151),
              lambda x: (10**x - 1) / x, lambda x: 0.151 / 10**x)
    yield odd_fit("sinh", "sinh x", form.pick(3, 6), 1, mp.sinh)


def logarithm_fits(form: Format) -> Iterator[Fit]:
    def atanh_excess(z: Real) -> Real:
        return 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z

    yield Fit("log", "ln(1 + x) = x + x^2 P(x)", form.pick(8, 0), (-0.293, 0.4143),
              lambda x: (mp.log1p(x) - x) / x**2, lambda x: x**2 / mp.log1p(x))
    yield Fit("atanh", "2 atanh x = 2x + x^3 P(x^2)", form.pick(3, 7), (0, 0.02944),
              atanh_excess, lambda z: z / 2)
    yield Fit("atanh_later", "2 atanh x = 2x + 2/3 x^3 + x^5 P(x^2)", form.pick(0, 7), (0, 0.02944),
              lambda z: (atanh_excess(z) - mp.mpf(2) / 3) / z, lambda z: z**2 / 2)


def trigonometric_fits(form: Format) -> Iterator[Fit]:
    limit = form.pick(0.8, 0.786)  # pi/4, and what a rounded quotient adds
    yield odd_fit("sin", "sin x", form.pick(3, 6), limit, mp.sin)
    yield Fit("cos", "cos x = 1 + x^2 P(x^2)", form.pick(4, 7), (0, limit**2),
              lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z / mp.cos(mp.sqrt(z)))
    yield odd_fit("asin", "asin x", form.pick(5, 12), 0.5, mp.asin)
    yield odd_fit("atan", "atan x", form.pick(8, 19), 1, mp.atan)


def special_fits(form: Format) -> Iterator[Fit]:
    def erf_ratio(z: Real) -> Real:
        return mp.erf(mp.sqrt(z)) / mp.sqrt(z)

    def scaled_erfc(t: Real) -> Real:
        a = 4 * (1 + t) / (1 - t)
        return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a)

    def stirling_rest(w: Real) -> Real:
        a = 1 / mp.sqrt(w)
        return a * (mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2)

    yield Fit("erf", "erf x = x P(x^2)", form.pick(6, 12), (0, 1), erf_ratio, lambda z: 1 / erf_ratio(z))
    # The floor under the weight keeps the far end sane, where erf must round to 1.
    yield Fit("log_erfc", "ln erfc(1 + x) = P(x)", form.pick(6, 16), (0, form.pick(3, 5)),
              lambda x: mp.log(mp.erfc(1 + x)), lambda x: mp.erfc(1 + x) + 2.0 ** (5 - form.precision))
    yield Fit("erfc", "(1 + 2x) e^(x^2) erfc x = P((x - 4) / (x + 4))", form.pick(9, 21),
              (-0.778, form.pick(0.439, 0.747)), scaled_erfc, lambda t: 1 / scaled_erfc(t))
    yield Fit("reciprocal_gamma", "1 / gamma(1 + x) = 1 + x P(x)", form.pick(8, 15), (-0.5, 0.5),
              lambda x: (mp.rgamma(1 + x) - 1) / x, lambda x: mp.gamma(1 + x) / 2)
    yield Fit("stirling", "the rest of Stirling's series = P(1 / x^2) / x", form.pick(2, 6), (0, 1 / 64),
              stirling_rest, mp.sqrt)


def native_fits(form: Format) -> Iterator[Fit]:
    yield Fit("native_exp2", "2^(x + 1) = 2 + x P(x)", form.pick(5, 0), (-0.5, 0.5),
              lambda x: 2 * (2**x - 1) / x, lambda x: 1 / 2 ** (x + 2))
    yield Fit("native_log2", "log2(1 + x) = x P(x)", form.pick(8, 0), (-0.293, 0.4143),
              lambda x: mp.log(1 + x, 2) / x, lambda x: x / mp.log(1 + x, 2))
    yield odd_fit("native_sin", "sin x", form.pick(4, 0), 1.6, mp.sin)
    yield Fit("native_cos", "cos x = 1 + x^2 P(x^2), with absolute error", form.pick(4, 0), (0, 1.6**2),
              lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z)


def parts(value: Real, precisions: list[int]) -> list[Real]:
    """Numbers of these precisions whose sum is `value`. A short one times a small integer is exact."""
    result = []
    for precision in precisions:
        result.append(rounded(value, precision))
        value -= result[-1]
    return result


def constants(form: Format) -> Iterator[tuple[str, list[Real]]]:
    full = form.precision
    yield "ln2_parts", parts(mp.log(2), [form.pick(16, 42), full])
    yield "log10_2_parts", parts(mp.log10(2), [form.pick(15, 42), full])  # both come out positive
    yield "log10_e", parts(1 / mp.log(10), [full] * 2)
    yield "two_thirds", parts(mp.mpf(2) / 3, [full] * 2)
    yield "half_pi", parts(mp.pi / 2, [full] * 3)
    yield "half_pi_parts", parts(mp.pi / 2, [form.pick(12, 36)] * 3 + [full])
    yield "pi_parts", parts(+mp.pi, [full // 2, full])


def two_over_pi_words(form: Format) -> list[str]:
    count = (form.largest_exponent + 1 - form.precision + form.bits) // form.bits + 4
    with mp.workprec(form.bits * (count + 1)):
        digits = f"{int(mp.ldexp(2 / mp.pi, form.bits * (count - 1))):0{count * form.bits // 4}x}"
    return ["0x" + word for word in textwrap.wrap(digits, form.bits // 4)]


def print_array(comment: str, declaration: str, values: list[str]) -> None:
    if comment:
        print(f"\n// {comment}")
    text = f"static constant {declaration}[] = {{{', '.join(values)}}};"
    print(textwrap.fill(text, 110, subsequent_indent="    ", break_on_hyphens=False))


def print_format(form: Format) -> None:
    for family in (exponential_fits, logarithm_fits, trigonometric_fits, special_fits, native_fits):
        for fit in family(form):
            if fit.terms:
                coefficients, error = remez(fit)
                print_array(f"{fit.meaning}; error 2^{float(mp.log(error, 2)):.1f}", f"T {fit.name}_terms",
                            [form.literal(c) for c in coefficients])
    print("\n// Each constant is the sum of its elements. In *_parts, all but the last are short.")
    for name, values in constants(form):
        print_array("", f"T {name}", [form.literal(value) for value in values])
    print_array("The bits of 2/pi, from one word before the point.", "U two_over_pi", two_over_pi_words(form))


def main() -> None:
    mp.prec = 256
    print("// Written by fit.py. Coefficients start with the constant term.")
    print('// clang-format off\n#pragma once\n\n#include "types.h"\n\n#if BITS == 32')
    print_format(Format(bits=32, precision=24, largest_exponent=127))
    print("\n#else")
    print_format(Format(bits=64, precision=53, largest_exponent=1023))
    print("\n#endif")


if __name__ == "__main__":
    main()
