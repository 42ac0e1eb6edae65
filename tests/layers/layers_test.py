"""The #include lines of lib/ point one way, as docs/architecture.md draws them."""
import graphlib
import pathlib
import re
import unittest

LIB = pathlib.Path(__file__).resolve().parents[2] / "lib"

# A layer is a folder or a file's stem, and the first that fits counts.
# It may include these, and whatever they may.
BELOW = {
    "binary": [],
    "core": ["binary"],
    "api": ["core"],
    "compiler/cpu/requests": ["binary"],  # the plain types that a back end shares with drivers
    "compiler/ptx/requests": ["binary"],
    "compiler/rtl/requests": ["binary"],
    "devices/common": ["core"],
    "devices/cpu": ["devices/common", "compiler/cpu/requests"],  # no driver, but what the next two share
    "devices/basic": ["devices/cpu"],
    "devices/pthread": ["devices/cpu"],
    "devices/cuda": ["devices/common", "compiler/ptx/requests"],
    "devices/xillybus": ["core", "compiler/rtl/requests"],
    "llvm": [],
    "compiler/ir": ["binary", "llvm"],
    "compiler/room": [],
    "compiler/requests": ["binary"],
    "compiler/session": ["binary", "llvm", "compiler/room"],
    "compiler/targets": ["binary", "llvm"],
    "compiler/analysis": ["compiler/ir"],
    "compiler/builtins": ["compiler/ir"],
    "compiler/passes": ["compiler/analysis"],
    "compiler/prepare": ["compiler/passes", "compiler/builtins"],
    "compiler/spirv": ["compiler/prepare"],
    "compiler/frontend": ["compiler/spirv", "compiler/session"],
    "compiler/cpu": ["compiler/prepare", "compiler/cpu/requests"],
    "compiler/ptx": ["compiler/prepare", "compiler/ptx/requests"],
    "compiler/rtl": ["compiler/prepare", "compiler/rtl/requests"],
    "compiler/link_hooks": ["compiler/session"],
    "compiler/plugin": ["compiler/cpu", "compiler/ptx"],
    "compiler/library": ["compiler/frontend", "compiler/cpu", "compiler/ptx", "compiler/rtl",
                         "compiler/targets", "compiler/requests"],
}


def layer_of(path):
    if re.match(r"(llvm|clang)(-c)?/", path):
        return "llvm"
    return next((layer for layer in BELOW if path.startswith((layer + "/", layer + "."))), None)


def sees(layer, other):
    return layer == other or any(sees(lower, other) for lower in BELOW[layer])


def wrong_includes(path, text):
    """A header of lib/ is found beside the file, or from lib/."""
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
        beside = (LIB / path).parent / name
        header = beside.resolve() if beside.is_file() else (LIB / name).resolve()
        layer = layer_of(str(header.relative_to(LIB))) if header.is_relative_to(LIB) else None
        if layer and not sees(layer_of(path), layer):
            yield f"{path} includes {name}"


class Layers(unittest.TestCase):
    sources = [str(path.relative_to(LIB)) for path in LIB.rglob("*") if path.suffix in (".cpp", ".hpp", ".h")]

    def test_the_layers_form_no_cycle(self):
        self.assertCountEqual(graphlib.TopologicalSorter(BELOW).static_order(), BELOW)

    def test_each_file_has_a_layer_and_each_layer_a_file(self):
        self.assertEqual([path for path in self.sources if not layer_of(path)], [])
        self.assertEqual(set(map(layer_of, self.sources)), set(BELOW) - {"llvm"})

    def test_includes_point_down(self):
        wrong = [each for path in self.sources for each in wrong_includes(path, (LIB / path).read_text())]
        self.assertEqual(wrong, [])

    def test_wrong_includes_are_seen(self):
        for path, header in [("compiler/ir/calls.cpp", '"compiler/analysis/flow.hpp"'),
                             ("compiler/passes/inlining.cpp", '"../cpu/pipeline.hpp"'),
                             ("compiler/rtl/hash.cpp", '"compiler/cpu/machine.hpp"'),
                             ("compiler/cpu/machine.cpp", '"compiler/frontend/build.hpp"'),
                             ("binary/cache.cpp", "<llvm/IR/Module.h>"),
                             ("core/queue.cpp", '"devices/cpu/driver.hpp"'),
                             ("devices/cpu/driver.cpp", '"compiler/cpu/backend.hpp"'),
                             ("core/queue.cpp", '"api/checks.hpp"'),
                             ("devices/basic/driver.cpp", '"devices/pthread/pool.hpp"')]:
            with self.subTest(path=path, header=header):
                self.assertEqual(len(list(wrong_includes(path, f"#include {header}\n"))), 1)


if __name__ == "__main__":
    unittest.main()
