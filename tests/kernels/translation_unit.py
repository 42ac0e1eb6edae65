"""What surrounds a random kernel's statements: its build options, and the definitions that they ask for."""

import re

FEATURES = "overflow open components unions volatile overloads helpers macros tables aligned asm ull atomics"
FEATURES = FEATURES.split()
EXACT_OPTIONS = {
    "-cl-opt-disable": 0.08,
    "-cl-strict-aliasing": 0.15,
    "-cl-uniform-work-group-size": 0.2,
    "-w": 0.5,
}
INEXACT_OPTIONS = {"-cl-fast-relaxed-math": 0.25, "-cl-mad-enable": 0.15, "-cl-finite-math-only": 0.15}
# Where we define what C leaves undefined, a peer gets another text with the same result.
PREAMBLE = """#ifdef PEER
#define OURS(ours, peers) peers
#else
#define OURS(ours, peers) ours
#endif
typedef OURS(int, uint) wint;
typedef OURS(long, ulong) wlong;
typedef struct { uchar tag; ushort code; uint pair[2]; } record;"""
SHARED_FUNCTIONS = {
    "digest(": "uint digest(record r) { return r.tag + 3 * r.code + 5 * r.pair[0] + 7 * r.pair[1]; }",
    "fold(": "uint fold(uint4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }",
}


def for_peers(options):
    """PoCL has no OpenCL C 2.0, and each peer refuses one of these options."""
    return (
        re.sub("-cl-uniform-work-group-size|-cl-strict-aliasing", "", options).replace("CL2.0", "CL3.0")
        + " -DPEER"
    )


class TranslationUnit:
    """Each has only some of the features, so that these are dense in it. `rounds`: its floats are inexact."""

    def __init__(self, random, without, rounds):
        self.features = [name for name in FEATURES if random.random() < 0.7 and name not in without]
        version = "3.0" if rounds else random.choice(["", "1.2", "2.0", "3.0", "3.0"])
        chances = EXACT_OPTIONS if rounds else EXACT_OPTIONS | INEXACT_OPTIONS
        self.options = [option for option, chance in chances.items() if random.random() < chance]
        self.options += [f"-cl-std=CL{version}"] * bool(version)
        self.has_generic_pointers = version >= "2.0"
        self.has_c11_atomics = version >= "2.0" and "atomics" in self.features
        self.may_pun = "-cl-strict-aliasing" not in self.options
        self.is_finite = bool({"-cl-fast-relaxed-math", "-cl-finite-math-only"} & set(self.options))
        self.definitions = []  # at program scope
        self.declarations = []  # at the top of the kernel
        self.names = 0

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def define(self, text):
        if text and text not in self.definitions:
            self.definitions.append(text)

    def source(self, kernel):
        text = "\n".join([*self.definitions, kernel])
        return "\n".join([PREAMBLE, *(each for call, each in SHARED_FUNCTIONS.items() if call in text), text])
