"""usage: agreement.py library-cases COURSE ASSIGNMENT PATTERN

Holds the library's oracles and checkers against PyTorch. Prints "CASE: agrees", or what does not,
for each case, and then how much of its tolerance each problem needs in PyTorch.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from operations import OPERATIONS
from tensors import DEVICE, Case, each_case

ORACLE_TOLERANCE = 1e-11
needed: dict[str, float] = defaultdict(float)


def widened(value: Any) -> Any:
    is_real = torch.is_tensor(value) and value.is_floating_point()
    return value.double() if is_real else value


def distance(case: Case, exact: torch.Tensor, other: torch.Tensor) -> float:
    """The largest, in the checker's measure. A compaction's output counts only at its start."""
    exact = exact.reshape(-1).double()
    other = other.reshape(-1)[: len(exact)].to(DEVICE, torch.float64)
    errors = (exact - other).abs() / exact.abs().clamp(min=case.facts["scale"])
    return float(errors.max()) if len(errors) else 0


def complaints(case: Case) -> Iterator[str]:
    operation = OPERATIONS[case.problem]
    exact = operation(**{name: widened(x) for name, x in case.given.items()})()
    for answer, theirs in zip(case.answers, exact, strict=False):
        if not (error := distance(case, theirs, answer)) <= ORACLE_TOLERANCE:
            yield f"the oracle is {error:.2g} from float64"

    plain = operation(**case.given)()
    if why := case.complaint(plain):
        yield f"PyTorch's own result is rejected: {why}"
    if tolerance := case.facts["tolerance"]:
        share = distance(case, exact[0], plain[0]) / tolerance
        needed[case.problem] = max(needed[case.problem], share)

    # The last of the last output, since a check by samples is least likely to look there.
    spoilt = plain[-1].clone(memory_format=torch.contiguous_format)
    spoilt.view(-1)[-1] += 1 + 100 * round(case.facts["scale"]) + abs(spoilt).max() // 2
    if not case.complaint([*plain[:-1], spoilt]):
        yield "a wrong element is accepted"


def main() -> None:
    for case in each_case(sys.argv[1:]):
        print(f"{case.name}: {'; '.join(complaints(case)) or 'agrees'}", flush=True)
    for problem, share in needed.items():
        print(f"{problem} needs {share:.3f}")


if __name__ == "__main__":
    main()
