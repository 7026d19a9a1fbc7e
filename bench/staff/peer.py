"""usage: peer.py LIBRARY

Times the staff solutions (driver.cu, built as LIBRARY) beside PyTorch, and checks their answers.
Both get the same data, in the same pinned memory, under the same clocks.
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from ctypes import POINTER, c_float, c_int, c_size_t, c_void_p
from functools import partial
from pathlib import Path

import torch

KTH_SIZES = [1 << 20, 1 << 22, 1 << 24]
ATTENTION_SHAPES = [  # batch, queries, keys, heads, kv_heads, dim, causal
    (2, 1024, 1024, 16, 4, 64, True),
    (1, 2048, 2048, 8, 8, 128, False),
    (8, 1, 2048, 32, 8, 128, False),
    (1, 8192, 8192, 8, 2, 64, True),
]
TOLERANCE = 2e-4
WARM_UPS, SAMPLES = 10, 101

Call = Callable[[], object]
Row = dict[str, str]


def whole_ms(call: Call) -> float:
    """From an idle device to an idle device, on the host's clock."""
    stream = torch.cuda.current_stream()
    start = time.perf_counter()
    call()
    stream.synchronize()
    return (time.perf_counter() - start) * 1e3


def device_ms(call: Call) -> float:
    """Between two events, around what the call queues."""
    stream = torch.cuda.current_stream()
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    stop.record(stream)  # an event is only created when first recorded
    start.record(stream)
    call()
    stop.record(stream)
    stop.synchronize()
    return float(start.elapsed_time(stop))


def medians(clock: Callable[[Call], float], *calls: Call) -> list[float]:
    """The calls take turns, since the bus's speed drifts by more than they differ."""
    rounds = [[clock(call) for call in calls] for _ in range(WARM_UPS + SAMPLES)]
    return [statistics.median(times) for times in zip(*rounds[WARM_UPS:], strict=True)]


def up(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.to("cuda", non_blocking=True)


def pinned(staff: ctypes.CDLL, values: torch.Tensor) -> tuple[c_void_p, torch.Tensor]:
    """A std::vector that holds these values, and a tensor over its storage."""
    data = c_void_p()
    vector = c_void_p(staff.staff_vector(c_size_t(values.numel()), ctypes.byref(data)))
    storage = (c_float * values.numel()).from_address(data.value or 0)
    tensor = torch.frombuffer(storage, dtype=torch.float32).view(values.shape)
    return vector, tensor.copy_(values)


def ratio(value: float, met: bool) -> str:
    return f"{value:.2f}" + ("" if met else " MISSED")


def compare(clock: str, ours: float, theirs: float, target: float = 0) -> Row:
    return {
        f"{clock}: ours / PyTorch": f"{ours:.3f} / {theirs:.3f}",
        "speed-up" + (f" (≥ {target:g})" if target else ""): ratio(
            theirs / ours, theirs / ours >= target
        ),
    }


def kth_row(staff: ctypes.CDLL, n: int) -> Row:
    k = n // 3
    random = torch.randn(n, device="cuda")
    narrow = 1 + torch.randint(1000, (n,), device="cuda") * 2.0**-23
    patterns = [random, random.sort().values, torch.full_like(random, -7), narrow]
    vector, host = pinned(staff, random)

    def top(values: torch.Tensor) -> torch.Tensor:
        return torch.topk(values, k, sorted=False).values

    call = partial(staff.staff_kth, vector, c_size_t(k))
    enqueues = [
        partial(
            staff.staff_kth_on_device,
            c_void_p(values.data_ptr()),
            c_size_t(n),
            c_size_t(k),
        )
        for values in patterns
    ]
    for values, enqueue in zip(patterns, enqueues, strict=True):
        answer = enqueue()
        if top(values).min().item() != answer[0]:  # item() waits for both
            sys.exit(f"kth is wrong on the device at n = {n}")
    if call() != top(random).min().item():
        sys.exit(f"kth is wrong at n = {n}")

    peer_device, device, *skewed = medians(device_ms, partial(top, random), *enqueues)
    copy, whole, peer_whole = medians(
        whole_ms, partial(up, host), call, lambda: top(up(host)).min().item()
    )
    skew = max(skewed) / device
    return {
        "n": f"2^{n.bit_length() - 1}",
        **compare("device", device, peer_device, 3),
        "skewed / random (≤ 1.5)": ratio(skew, skew <= 1.5),
        **compare("whole", whole, peer_whole),
        "copy": f"{copy:.3f}",
        "whole / copy (≤ 1.1 at 2^24)": ratio(
            whole / copy, n < 1 << 24 or whole <= 1.1 * copy
        ),
    }


def sdpa(tensors: list[torch.Tensor], causal: bool) -> torch.Tensor:
    q, k, v = (tensor.transpose(1, 2) for tensor in tensors)
    group = q.shape[1] // k.shape[1]
    if group > 1:  # the fused float32 kernel has no grouped heads
        k, v = (tensor.repeat_interleave(group, dim=1) for tensor in (k, v))
    attend = torch.nn.functional.scaled_dot_product_attention
    return attend(q, k, v, is_causal=causal).transpose(1, 2)


def oracle(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool
) -> torch.Tensor:
    """In float64, a head at a time: that kernel stores every score."""
    group = q.shape[2] // k.shape[2]
    heads = [
        (q[:, :, [h]], k[:, :, [h // group]], v[:, :, [h // group]])
        for h in range(q.shape[2])
    ]
    return torch.cat(
        [sdpa([tensor.double() for tensor in head], causal) for head in heads], dim=2
    )


def attention_row(
    staff: ctypes.CDLL, shape: tuple[int, int, int, int, int, int, bool]
) -> Row:
    batch, queries, keys, heads, kv_heads, dim, causal = shape
    q = 2 * torch.randn(batch, queries, heads, dim, device="cuda")
    k = 2 * torch.randn(batch, keys, kv_heads, dim, device="cuda")
    v, o = torch.randn_like(k), torch.full_like(q, torch.nan)
    vectors, (*host, host_o) = zip(
        *(pinned(staff, t) for t in (q, k, v, o)), strict=True
    )

    sizes = (c_int * 7)(*shape)
    addresses = (c_void_p * 4)(*(tensor.data_ptr() for tensor in (q, k, v, o)))
    call = partial(staff.staff_attention, sizes, (c_void_p * 4)(*vectors))
    enqueue = partial(staff.staff_attention_on_device, sizes, addresses)
    call()
    enqueue()
    exact = oracle(q, k, v, causal)
    error = (torch.stack([o, up(host_o)]) - exact).abs().max().item() / TOLERANCE
    if not error <= 1:  # NaN too
        sys.exit(f"attention is wrong at {shape}")

    device, peer_device = medians(device_ms, enqueue, partial(sdpa, [q, k, v], causal))
    copy_in, copy_out, whole, peer_whole = medians(
        whole_ms,
        lambda: [up(tensor) for tensor in host],
        lambda: host_o.copy_(o, non_blocking=True),
        call,
        lambda: host_o.copy_(
            sdpa([up(tensor) for tensor in host], causal), non_blocking=True
        ),
    )
    return {
        "shape": ", ".join(map(str, shape[:-1])) + (", causal" if causal else ""),
        **compare("device", device, peer_device, 1.5),
        **compare("whole", whole, peer_whole, 1.25),
        "copies: in / out": f"{copy_in:.3f} / {copy_out:.3f}",
        "error / tolerance (< 0.25)": ratio(error, error < 0.25),
    }


def print_table(name: str, rows: list[Row]) -> None:
    widths = [max(len(title), *(len(row[title]) for row in rows)) for title in rows[0]]
    lines = [
        list(rows[0]),
        ["-" * width for width in widths],
        *(list(r.values()) for r in rows),
    ]
    print(f"\n{name}")
    for cells in lines:
        print("|", " | ".join(map(str.ljust, cells, widths)), "|")


def main() -> None:
    staff = ctypes.CDLL(str(Path(sys.argv[1]).resolve()))
    staff.staff_vector.restype = c_void_p
    staff.staff_kth.restype = c_float
    staff.staff_kth_on_device.restype = POINTER(c_float)
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; times in ms")
    print_table("kth", [kth_row(staff, n) for n in KTH_SIZES])
    print_table(
        "attention", [attention_row(staff, shape) for shape in ATTENTION_SHAPES]
    )


if __name__ == "__main__":
    main()
