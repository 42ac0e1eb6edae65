"""Builds and launches a kernel named k on the selected device."""

import warnings

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore", cl.CompilerWarning)
CONTEXT = cl.Context(cl.get_platforms()[0].get_devices()[:1])
QUEUE = cl.CommandQueue(CONTEXT)


def run(source, global_size, local_size, *arguments, options="", offset=None):
    """Arrays are used in place. Gives the build log."""
    program = cl.Program(QUEUE.context, source).build(options)
    values = [
        cl.Buffer(QUEUE.context, cl.mem_flags.USE_HOST_PTR, hostbuf=each)
        if isinstance(each, np.ndarray)
        else each
        for each in arguments
    ]
    program.k(QUEUE, global_size, local_size, *values, global_offset=offset).wait()
    for each in values:
        if isinstance(each, cl.Buffer) and not QUEUE.device.host_unified_memory:
            cl.enqueue_map_buffer(QUEUE, each, cl.map_flags.READ, 0, each.size, np.uint8)
    return program.get_build_info(QUEUE.device, cl.program_build_info.LOG)
