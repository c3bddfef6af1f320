"""PyOpenCL's arrays, reductions and scans on the first device, checked against NumPy."""

import numpy as np
import pyopencl as cl
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl import algorithm, array, clmath, scan

COUNT = 20_011


def check_arrays(queue: cl.CommandQueue, random: np.random.Generator) -> None:
    reals = random.uniform(0.5, 2, COUNT)
    for kind, tolerance in (("float32", 1e-6), ("float64", 1e-14)):
        host = reals.astype(kind)
        device = array.to_device(queue, host)
        assert_array_equal((device * device).get(), host * host)
        assert_array_equal((device[3:] + device[:-3]).get(), host[3:] + host[:-3])
        assert_allclose(clmath.exp(device).get(), np.exp(host), rtol=tolerance)
        assert_allclose(clmath.sin(device).get(), np.sin(host), rtol=tolerance)
    numbers = array.arange(queue, COUNT, dtype=np.int64)
    assert_array_equal((numbers * numbers * numbers).get(), np.arange(COUNT) ** 3)


def check_reductions(queue: cl.CommandQueue, random: np.random.Generator) -> None:
    integers = random.integers(-1000, 1000, COUNT, dtype=np.int32)
    device = array.to_device(queue, integers)
    assert_array_equal(array.sum(device).get(), integers.sum())
    assert_array_equal(array.min(device).get(), integers.min())
    assert_array_equal(array.max(device).get(), integers.max())
    reals = random.uniform(0, 1, COUNT)
    device = array.to_device(queue, reals)
    assert_allclose(array.dot(device, device).get(), reals @ reals, rtol=1e-12)


def check_scans(queue: cl.CommandQueue, random: np.random.Generator) -> None:
    host = random.integers(0, 100, COUNT, dtype=np.int32)
    device = array.to_device(queue, host)
    assert_array_equal(array.cumsum(device).get(), host.cumsum())
    kept, count, _ = algorithm.copy_if(device, "ary[i] > 70")
    assert_array_equal(kept.get()[: count.get()], host[host > 70])
    scan.ExclusiveScanKernel(queue.context, np.int32, "a + b", neutral="0")(device)
    assert_array_equal(device.get(), host.cumsum() - host)


def main() -> None:
    device = cl.get_platforms()[0].get_devices()[0]
    queue = cl.CommandQueue(cl.Context([device]))
    random = np.random.default_rng(1)
    for check in (check_arrays, check_reductions, check_scans):
        check(queue, random)
        print(f"{check.__name__} passed on {device.name}")


if __name__ == "__main__":
    main()
