"""usage: compare.py FOLDER library-cases COURSE ASSIGNMENT PATTERN

Checks and times the staff solutions beside their peers. FOLDER holds peers.so, and for each problem
PROBLEM.so and any variants as PROBLEM@NAME.so.
"""

import ctypes
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from operations import OPERATIONS, Call
from tensors import Case, each_case

IN_CUB = ["reduction", "scan", "histogram", "compaction", "merge", "radix-sort"]
IN_CUBLAS = ["transpose", "sgemm", "hgemm", "gemv"]
TARGETS = {"sgemm": 0.8, "hgemm": 0.6}
COMPUTE_BOUND = ["sgemm", "hgemm", "nbody"]
MANGLED = {torch.int32: "i", torch.float32: "f", torch.float16: "6__half"}
SAMPLES, FEW_SAMPLES, SLOW_MS = 31, 3, 20


def as_c(value: Any) -> Any:
    if torch.is_tensor(value):
        return ctypes.c_void_p(value.data_ptr())
    return ctypes.c_float(value) if isinstance(value, float) else value


def bound(library: Path, case: Case) -> Call:
    """The case's function, whether it is C, C++, or a template on its first parameter's type."""
    name = case.facts["function"]
    instance = MANGLED.get(case.arguments[0].dtype)
    symbols = subprocess.check_output(["nm", "-D", library], text=True)
    found = re.search(
        rf" ({name}|_Z{len(name)}{name}(P|I{instance}E)\w+)$", symbols, re.MULTILINE
    )
    assert found, f"{library} has no {name}"
    function = ctypes.CDLL(str(library))[found[1]]
    arguments = [as_c(value) for value in case.arguments]

    def call() -> list[torch.Tensor]:
        function(*arguments)
        return case.outputs

    return call


def complaint(case: Case, call: Call) -> str:
    for output in case.outputs:
        output.view(torch.uint8).fill_(0xFF)
    return case.complaint(call())


def device_ms(call: Callable[[], object], other_data: torch.Tensor) -> float:
    """Reading other data first empties the cache, and keeps the GPU busy while the call launches."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    other_data.sum()
    start.record()
    call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop))


def medians(calls: list[Callable[[], object]]) -> list[float]:
    """The calls take turns, since the GPU's clock drifts with its heat."""
    other_data = torch.ones(1 << 28, device="cuda")
    is_slow = max(device_ms(call, other_data) for call in calls) > SLOW_MS
    rounds = [
        [device_ms(call, other_data) for call in calls]
        for _ in range(FEW_SAMPLES if is_slow else SAMPLES)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peer_of(folder: Path, case: Case) -> tuple[str, Call]:
    if case.problem in IN_CUB + IN_CUBLAS:
        name = "CUB" if case.problem in IN_CUB else "cuBLAS"
        return name, bound(folder / "peers.so", case)
    return "PyTorch", OPERATIONS[case.problem](**case.given)


def compare(folder: Path, case: Case) -> bool:
    """Prints a row for each variant, and says whether all were right."""
    peer_name, peer = peer_of(folder, case)
    paths = [
        folder / f"{case.problem}.so",
        *sorted(folder.glob(f"{case.problem}@*.so")),
    ]
    calls = {path.stem: bound(path, case) for path in paths}
    wrong = [
        f"{name} is wrong in {case.name}: {why}"
        for name, call in {peer_name: peer, **calls}.items()
        if (why := complaint(case, call))
    ]
    half = torch.randint(256, [int(case.facts["bytes"]) // 2], device="cuda").byte()
    copy_ms, peer_ms, *times = medians([half.clone, peer, *calls.values()])
    target = TARGETS.get(case.problem, 0.9)
    for name, ms in zip(calls, times, strict=True):
        if case.problem in COMPUTE_BOUND:
            rate, of_copy = f"{case.facts['flops'] / ms / 1e9:.1f} TFLOP/s", ""
        else:
            rate, of_copy = (
                f"{case.facts['bytes'] / ms / 1e6:,.0f} GB/s",
                f"{copy_ms / ms:.2f}",
            )
        missed = "" if peer_ms / ms >= target else " MISSED"
        print(
            f"| {name} | {ms:.4f} | {rate} | {of_copy} | {peer_name} | {peer_ms:.4f} "
            f"| {peer_ms / ms:.2f}{missed} | {target} |",
            flush=True,
        )
    sys.stderr.writelines(f"{line}\n" for line in wrong)
    return not wrong


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Problem | ms | Rate | Of a copy | Peer | Its ms | Of the peer | Target |")
    print("|---" * 8 + "|")
    folder = Path(sys.argv[1]).resolve()
    are_right = [compare(folder, case) for case in each_case(sys.argv[2:])]
    sys.exit(not all(are_right))


if __name__ == "__main__":
    main()
