"""Runs kernels on the CPU and in the logic with the same seeded data, and compares every buffer's bits.

Usage, under tandem-sim with POCL_DEVICES="pthread xillybus": compare.py SEED FILE...

Arguments are filled by their types, except `n`, which bounds the range, and `width`, which is small.
A kernel may reach MAX_STRIDE elements per work-item and MARGIN elements further; it may reach backwards
only if its name starts with `random`.
A name that ends in `_2d` or `_3d` gets a range of that many dimensions.
One that ends in `_task` gets a single work-item.
"""
import pathlib
import re
import sys
import warnings

import numpy as np
import pyopencl as cl

ITEMS = 96
MAX_STRIDE = 3
MARGIN = 64
LOCAL_BYTES = 200
RANGES = {"_2d": ((12, 8), (6, 2)), "_3d": ((6, 4, 4), (3, 2, 2)), "_task": ((1,), (1,))}

TYPES = {"char": np.int8, "uchar": np.uint8, "short": np.int16, "ushort": np.uint16, "int": np.int32,
         "uint": np.uint32, "long": np.int64, "ulong": np.uint64, "float": np.float32, "half": np.float16}
SPECIAL_FLOATS = np.array([0, 0x80000000, 1, 0x007fffff, 0x00800000, 0x7f7fffff, 0x7f800000, 0xff800000,
                           0x7fc00000, 0x3f000000, 0xbf800000, 0x4f000000, 0x4b7fffff, 0x40200000], np.uint32)


def numbers(random, dtype, count):
    """A mixture of any bits, ordinary values and edge cases."""
    anything = np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype)
    if dtype is np.float16:
        with np.errstate(all="ignore"):
            rounded = numbers(random, np.float32, count).astype(dtype)
        return np.where(random.random(count) < 0.5, anything, rounded)
    if dtype is np.float32:
        ordinary = (random.standard_normal(count) * 10.0 ** random.integers(-2, 4, count)).astype(dtype)
        edges = random.choice(SPECIAL_FLOATS, count).view(dtype)
    else:
        limits = np.iinfo(dtype)
        ordinary = anything >> random.integers(0, limits.bits, count).astype(dtype)
        edges = random.choice(np.array([0, 1, limits.min, limits.max, limits.max - 1], dtype), count)
    return np.choose(random.choice(3, count, p=[0.3, 0.55, 0.15]), [anything, ordinary, edges])


def make_arguments(random, kernel, end):
    arguments = []
    for index in range(kernel.num_args):
        space = kernel.get_arg_info(index, cl.kernel_arg_info.ADDRESS_QUALIFIER)
        if space == cl.kernel_arg_address_qualifier.LOCAL:
            arguments.append((False, cl.LocalMemory(LOCAL_BYTES)))
            continue
        type_name = kernel.get_arg_info(index, cl.kernel_arg_info.TYPE_NAME)
        type_name = type_name.replace("Record", "uint8")  # a struct of that size
        element, lanes, pointer = re.fullmatch(r"([a-z]+)(\d*)(\*?)", type_name).groups()
        lanes = {"": 1, "3": 4}.get(lanes) or int(lanes)
        count = lanes * (MAX_STRIDE * end + MARGIN if pointer else 1)
        values = numbers(random, TYPES[element], count)
        name = kernel.get_arg_info(index, cl.kernel_arg_info.NAME)
        values[0] = {"n": end - 5, "width": 11}.get(name, values[0])
        arguments.append((bool(pointer), values))
    return arguments


def launch(queue, kernel, arguments, offset):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    bound = [cl.Buffer(queue.context, flags, hostbuf=values) if pointer else values
             for pointer, values in arguments]
    for index, argument in enumerate(bound):
        kernel.set_arg(index, argument)
    items, group = RANGES.get("_" + kernel.function_name.split("_")[-1], ((ITEMS,), (12,)))
    cl.enqueue_nd_range_kernel(queue, kernel, items, group, (offset, 0, 0)[:len(items)])
    results = {}
    for index, (pointer, values) in enumerate(arguments):
        if pointer:
            result = np.empty_like(values)
            cl.enqueue_copy(queue, result, bound[index])
            if result.dtype.kind == "f":
                result[np.isnan(result)] = np.nan  # which NaN an operation gives is the device's choice
            results[index] = result.view(f"u{result.itemsize}")
    return results


def differences(expected, found):
    for index in expected:
        wrong = np.flatnonzero(expected[index] != found[index])
        if wrong.size:
            first = wrong[0]
            yield (f"argument {index} differs in {wrong.size} elements; at {first} the CPU has "
                   f"{expected[index][first]:#x} and the logic {found[index][first]:#x}")


def main():
    warnings.simplefilter("ignore", cl.CompilerWarning)
    random = np.random.default_rng(int(sys.argv[1]))
    devices = cl.get_platforms()[0].get_devices()
    assert [device.type for device in devices] == [cl.device_type.CPU, cl.device_type.ACCELERATOR], devices
    queues = [cl.CommandQueue(cl.Context([device])) for device in devices]
    compared = failed = 0
    for path in sys.argv[2:]:
        source = pathlib.Path(path).read_text()
        programs = [cl.Program(queue.context, source).build("-cl-kernel-arg-info", cache_dir=False)
                    for queue in queues]
        for kernels in zip(*(program.all_kernels() for program in programs)):
            name = kernels[0].function_name
            problems = []
            for offset in (int(random.integers(8, 24)),) + (() if name.startswith("random") else (0,)):
                arguments = make_arguments(random, kernels[0], offset + ITEMS)
                problems += differences(*(launch(*pair, arguments, offset) for pair in zip(queues, kernels)))
            for problem in problems:
                print(f"{path}: {name}: {problem}")
            compared += 1
            failed += bool(problems)
    print(f"{compared - failed} of {compared} kernels give the CPU's bits")
    return 1 if failed or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
