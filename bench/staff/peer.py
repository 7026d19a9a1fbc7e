"""Reads the staff solutions' times as lines of JSON, times PyTorch alike, and prints both.

It leaves the GPU alone until its input ends, so it can start up while ours are being built.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]

WARM_UPS, SAMPLES = 10, 51
TOLERANCE = 2e-4

Record = dict[str, Any]
Row = dict[str, str]


def median_of(sample: Callable[[], float]) -> float:
    return statistics.median([sample() for _ in range(WARM_UPS + SAMPLES)][WARM_UPS:])


def whole_ms(call: Callable[[], object]) -> float:
    def sample() -> float:
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1e3

    return median_of(sample)


def device_ms(enqueue: Callable[[], object]) -> float:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def sample() -> float:
        start.record()
        enqueue()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop))

    return median_of(sample)


def up(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.to("cuda", non_blocking=True)


def ratio(value: float, met: bool) -> str:
    return f"{value:.2f}" + ("" if met else " MISSED")


def compare(clock: str, ours: float, theirs: float, target: float | None) -> Row:
    """Three columns: our time, PyTorch's, and the speed-up."""
    speed_up = theirs / ours
    title = f"{clock} speed-up" + (f" (≥ {target:g})" if target else "")
    return {
        clock: f"{ours:.3f}",
        f"PyTorch {clock}": f"{theirs:.3f}",
        title: ratio(speed_up, target is None or speed_up >= target),
    }


def kth_row(ours: Record) -> Row:
    host = torch.randn(ours["n"]).pin_memory()
    device = up(host)

    def top(values: torch.Tensor) -> torch.Tensor:
        return torch.topk(values, ours["k"], sorted=False).values

    over_copy = ours["whole"] / ours["upload"]
    skew = max(ours[pattern] for pattern in ("sorted", "equal", "narrow")) / ours["device"]
    return {
        "n": f"2^{ours['n'].bit_length() - 1}",
        **compare("device", ours["device"], device_ms(lambda: top(device)), 3),
        **compare("whole", ours["whole"], whole_ms(lambda: top(up(host)).min().item()), None),
        "copy": f"{ours['upload']:.3f}",
        "whole / copy (≤ 1.1 at 2^24)": ratio(over_copy, ours["n"] < 1 << 24 or over_copy <= 1.1),
        "worst pattern / random (≤ 1.5)": ratio(skew, skew <= 1.5),
    }


def attention_row(ours: Record) -> Row:
    batch, queries, keys, heads, kv_heads, dim, causal = ours["shape"]
    host = [
        (2 * torch.randn(batch, queries, heads, dim)).pin_memory(),
        (2 * torch.randn(batch, keys, kv_heads, dim)).pin_memory(),
        torch.randn(batch, keys, kv_heads, dim).pin_memory(),
    ]
    device = [up(tensor) for tensor in host]
    output = torch.empty_like(host[0]).pin_memory()

    def attend(tensors: list[torch.Tensor]) -> torch.Tensor:
        q, k, v = (tensor.transpose(1, 2) for tensor in tensors)
        if heads > kv_heads:  # the fused float32 kernel has no grouped heads
            k, v = (tensor.repeat_interleave(heads // kv_heads, dim=1) for tensor in (k, v))
        sdpa = torch.nn.functional.scaled_dot_product_attention
        return sdpa(q, k, v, is_causal=bool(causal)).transpose(1, 2)

    def call() -> None:
        output.copy_(attend([up(tensor) for tensor in host]), non_blocking=True)

    share = ours["error"] / TOLERANCE
    return {
        "shape": ", ".join(map(str, ours["shape"][:-1])) + (", causal" if causal else ""),
        **compare("device", ours["device"], device_ms(lambda: attend(device)), 1.5),
        **compare("whole", ours["whole"], whole_ms(call), 1.25),
        "copies in / out": f"{ours['upload']:.3f} / {ours['download']:.3f}",
        "error / tolerance (< 0.25)": ratio(share, share < 0.25),
    }


def print_table(rows: list[Row]) -> None:
    widths = [max(len(title), *(len(row[title]) for row in rows)) for title in rows[0]]
    lines = [list(rows[0]), ["-" * width for width in widths], *(list(r.values()) for r in rows)]
    for cells in lines:
        print("|", " | ".join(map(str.ljust, cells, widths)), "|")


def main() -> None:
    records = [json.loads(line) for line in sys.stdin]
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; times in ms")
    for problem, row in (("kth", kth_row), ("attention", attention_row)):
        rows = [row(record) for record in records if record["problem"] == problem]
        if not rows:
            sys.exit(f"no times for {problem}")
        print(f"\n{problem}")
        print_table(rows)


if __name__ == "__main__":
    main()
