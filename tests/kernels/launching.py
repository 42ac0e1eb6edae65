"""Builds and launches a kernel named k on the selected device."""

import warnings

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore", cl.CompilerWarning)
QUEUE = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))


def run(source, global_size, local_size, *arguments, options=""):
    """Arrays are used in place."""
    kernel = cl.Program(QUEUE.context, source).build(options).k
    values = [
        cl.Buffer(QUEUE.context, cl.mem_flags.USE_HOST_PTR, hostbuf=each)
        if isinstance(each, np.ndarray)
        else each
        for each in arguments
    ]
    kernel(QUEUE, global_size, local_size, *values).wait()
