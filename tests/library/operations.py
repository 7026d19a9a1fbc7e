"""Each problem of the library in PyTorch.

A function takes the problem's parameters by name, less the outputs, and prepares a call that returns
those. Only the call is timed. It computes in the type of the inputs.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Call = Callable[[], list[Tensor]]
UNREACHED = 2**31 - 1

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False


def transpose(**given: Any) -> Call:
    return lambda: [given["in"].t().contiguous()]


def reduction(x: Tensor, **_: Any) -> Call:
    return lambda: [x.sum()]


def scan(x: Tensor, **_: Any) -> Call:
    return lambda: [x.cumsum(0) - x]


def histogram(data: Tensor, **_: Any) -> Call:
    return lambda: [data.bincount(minlength=256)]


def compaction(x: Tensor, **_: Any) -> Call:
    return lambda: [x[x > 0], (x > 0).sum()]


def merge(a: Tensor, b: Tensor, **_: Any) -> Call:
    return lambda: [torch.cat([a, b]).sort().values]


def radix_sort(keys: Tensor, **_: Any) -> Call:
    return lambda: [keys.sort().values]


def product(a: Tensor, b: Tensor, **_: Any) -> Call:
    wide = torch.promote_types(a.dtype, torch.float32)
    return lambda: [a.to(wide) @ b.to(wide)]


def gemv(a: Tensor, x: Tensor, **_: Any) -> Call:
    return lambda: [a.mv(x)]


def convolution(image: Tensor, filter: Tensor, radius: int, **_: Any) -> Call:
    return lambda: [functional.conv2d(image[None], filter[None, None], padding=radius)]


def stencil(centre: float, neighbour: float, **given: Any) -> Call:
    """By slices, since conv3d is slower still on one channel."""
    grid, inner = given["in"], slice(1, -1)

    def call() -> list[Tensor]:
        around = grid[inner, inner, :-2] + grid[inner, inner, 2:]
        for shifted in (slice(None, -2), slice(2, None)):
            around += grid[inner, shifted, inner]
            around += grid[shifted, inner, inner]
        out = grid.clone()
        out[inner, inner, inner].mul_(centre).add_(around, alpha=neighbour)
        return [out]

    return call


def spmv(
    row_start: Tensor, columns: Tensor, values: Tensor, x: Tensor, rows: int, **_: Any
) -> Call:
    """The invariants are what the problem's text promises."""
    matrix = torch.sparse_csr_tensor(
        row_start, columns, values, (rows, len(x)), check_invariants=True
    )
    return lambda: [matrix.mv(x)]


def softmax(x: Tensor, **_: Any) -> Call:
    return lambda: [x.softmax(1)]


def rmsnorm(x: Tensor, weight: Tensor, cols: int, epsilon: float, **_: Any) -> Call:
    return lambda: [functional.rms_norm(x, [cols], weight, epsilon)]


def nbody(bodies: Tensor, softening: float, **_: Any) -> Call:
    """PyTorch has no such operation. This is the formula, for 1,024 bodies at a time."""
    places, masses = bodies[:, :3].t().contiguous(), bodies[:, 3].contiguous()

    def pulled(some: Tensor) -> Tensor:
        apart = places[:, None, :] - some[:, :, None]
        return (apart * (apart.square().sum(0) + softening**2) ** -1.5) @ masses

    return lambda: [torch.cat([pulled(some) for some in places.split(1024, 1)], 1).t()]


def bfs(edge_start: Tensor, targets: Tensor, n: int, source: int, **_: Any) -> Call:
    """Nor this one. Each level looks at every edge."""
    origins = torch.repeat_interleave(edge_start.diff())

    def call() -> list[Tensor]:
        distance = targets.new_full([n], UNREACHED)
        found, level = targets.new_tensor([source]), 0
        while len(found):
            distance[found] = level
            found = targets[distance[origins] == level]
            found, level = found[distance[found] == UNREACHED], level + 1
        return [distance]

    return call


OPERATIONS: dict[str, Callable[..., Call]] = {
    "transpose": transpose,
    "reduction": reduction,
    "scan": scan,
    "histogram": histogram,
    "compaction": compaction,
    "merge": merge,
    "radix-sort": radix_sort,
    "sgemm": product,
    "hgemm": product,
    "gemv": gemv,
    "convolution": convolution,
    "stencil": stencil,
    "spmv": spmv,
    "softmax": softmax,
    "rmsnorm": rmsnorm,
    "nbody": nbody,
    "bfs": bfs,
}
