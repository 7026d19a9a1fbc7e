"""The cases of an assignment as tensors, made and checked by cugrade's own code through cases.c."""

import json
import math
import mmap
import subprocess
from collections.abc import Iterator
from typing import IO, Any

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
TYPES = {
    "float": torch.float32,
    "half": torch.float16,
    "bfloat16": torch.bfloat16,
    "uint8": torch.uint8,
    "int": torch.int32,
    "uint": torch.int32,  # PyTorch does little with uint32, and no count reaches 2^31
}


class Case:
    """`arguments` are the function's, in order. Of them, `given` are all but the outputs."""

    def __init__(self, line: str, requests: IO[str], replies: IO[str]) -> None:
        self.facts: dict[str, Any] = json.loads(line)
        self.name: str = self.facts["name"]
        self.problem = self.name.split("/")[0]
        self._requests, self._replies = requests, replies
        with open(self.facts["memory"], "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), 0)

        self.arguments: list[Any] = []
        self.given: dict[str, Any] = {}
        self.outputs: list[torch.Tensor] = []
        self.answers: list[torch.Tensor] = []  # none if the case has no oracle
        self._checked: list[torch.Tensor] = []
        for parameter in self.facts["parameters"]:
            self.arguments.append(self._take(parameter))
            if parameter.get("role") != "output":
                self.given[parameter["name"]] = self.arguments[-1]

    def _view(self, offset: int, dtype: torch.dtype, sizes: list[int]) -> torch.Tensor:
        flat = torch.frombuffer(
            self._memory, dtype=dtype, count=math.prod(sizes), offset=offset
        )
        return flat.view(sizes)

    def _take(self, parameter: dict[str, Any]) -> Any:
        if "value" in parameter:
            return parameter["value"]
        dtype, sizes = TYPES[parameter["type"]], parameter["sizes"]
        shared = self._view(parameter["offset"], dtype, sizes)
        if parameter["role"] == "input":
            return shared.to(DEVICE)
        if "answer" in parameter:
            wide = torch.float64 if dtype.is_floating_point else dtype
            self.answers.append(self._view(parameter["answer"], wide, sizes))
        self._checked.append(shared)
        self.outputs.append(torch.empty_like(shared, device=DEVICE))
        return self.outputs[-1]

    def complaint(self, outputs: list[torch.Tensor]) -> str:
        """What the problem's checker has against these outputs, or ""."""
        for shared, output in zip(self._checked, outputs, strict=True):
            shared.view(-1)[: output.numel()] = output.reshape(-1).to(shared.dtype)
        print("c", end="", file=self._requests, flush=True)
        return self._replies.readline().strip()


def each_case(command: list[str]) -> Iterator[Case]:
    """`command` starts cases.c. A case is good until the next is asked for."""
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as maker:
        assert maker.stdin and maker.stdout
        while line := maker.stdout.readline():
            yield Case(line, maker.stdin, maker.stdout)
            print("n", end="", file=maker.stdin, flush=True)
    if maker.returncode:
        raise subprocess.CalledProcessError(maker.returncode, command)
