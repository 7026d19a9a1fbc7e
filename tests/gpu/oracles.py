"""Holds reference/kth and reference/attention against PyTorch.

usage: oracles.py FOLDER CASES.ini...

FOLDER holds kth.so and attention.so. Prints "CASE: agrees", or what does not, for each case.
"""

import configparser
import ctypes as c
import itertools
import math
import sys
from collections.abc import Iterator, Mapping

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SEED = c.c_uint64(2718281828)
FIELD_KIND_INT, FIELD_KIND_BOOL = 0, 2
MAX_BUFFERS = 32
Buffers = c.c_void_p * MAX_BUFFERS


class Field(c.Structure):
    """struct field of kit/field.h."""

    _fields_ = (
        ("key", c.c_char_p),
        ("kind", c.c_int),
        ("offset", c.c_size_t),
        ("fallback", c.c_char_p),
        ("range", c.c_double * 2),
        ("words", c.c_char_p),
    )


class Problem(c.Structure):
    """struct problem of kit/problem.h."""

    _fields_ = (
        ("fields", c.POINTER(Field)),
        ("shape_bytes", c.c_size_t),
        ("plan", c.c_void_p),
        ("generate", c.CFUNCTYPE(None, c.c_void_p, c.c_uint64, c.c_void_p)),
        ("solve", c.CFUNCTYPE(None, c.c_void_p, c.c_void_p)),
        ("vary", c.CFUNCTYPE(None, c.c_void_p, c.c_uint64, c.c_void_p, c.c_void_p)),
        (
            "check",
            c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_void_p, c.c_void_p, c.c_char_p),
        ),
    )


class Instance:
    """Tensors, with the struct instance that points at them."""

    def __init__(self, inputs: list[torch.Tensor], answer: torch.Tensor) -> None:
        self.inputs, self.answer = inputs, answer
        self.struct = (c.c_void_p * (MAX_BUFFERS + 1))(
            *(tensor.data_ptr() for tensor in inputs)
        )
        self.struct[MAX_BUFFERS] = answer.data_ptr()


class Case:
    """A section of an .ini file, as numbers and as the problem's own struct."""

    def __init__(self, problem: Problem, section: Mapping[str, str]) -> None:
        self.problem = problem
        self.shape = c.create_string_buffer(problem.shape_bytes)
        self.values: dict[str, int] = {}
        for field in itertools.takewhile(lambda field: field.key, problem.fields):
            key = field.key.decode()
            text = section.get(key) or field.fallback.decode()
            if field.kind == FIELD_KIND_INT:
                value, width = (
                    2 ** int(text[2:]) if text.startswith("2^") else int(text),
                    8,
                )
            elif field.kind == FIELD_KIND_BOOL:
                value, width = int(text == "yes"), 1
            else:
                value, width = field.words.decode().split().index(text), 4
            self.values[key] = value
            c.memmove(
                c.byref(self.shape, field.offset),
                value.to_bytes(width, "little"),
                width,
            )

    def accepts(self, truth: Instance, output: torch.Tensor) -> bool:
        output = output.cpu().contiguous()
        outputs, why = Buffers(output.data_ptr()), c.create_string_buffer(256)
        return bool(self.problem.check(self.shape, truth.struct, outputs, why))


def kth_complaints(case: Case) -> Iterator[str]:
    n, k = case.values["n"], case.values["k"]
    values = torch.empty(n, dtype=(torch.int32, torch.float32)[case.values["type"]])
    made = Instance([values], torch.empty(0))
    case.problem.generate(case.shape, SEED, made.struct)
    if values.isnan().any():
        yield "the input holds a NaN"

    answer = torch.tensor(-100, dtype=values.dtype)
    if 1 <= k <= n:
        answer = torch.kthvalue(values.to(DEVICE), n + 1 - k).values
    if not case.accepts(made, answer):
        yield f"{answer.item()} is rejected"
    for step in (-1, 1):
        if case.accepts(made, answer.view(torch.int32) + step):
            yield f"a neighbour of {answer.item()} is accepted"


def sdpa(inputs: list[torch.Tensor], causal: bool, dtype: torch.dtype) -> torch.Tensor:
    q, k, v = (tensor.to(DEVICE, dtype).transpose(1, 2) for tensor in inputs)
    o = torch.nn.functional.scaled_dot_product_attention(
        q, k, v, is_causal=causal, enable_gqa=True
    )
    return o.transpose(1, 2).cpu()


def attention_complaints(case: Case) -> Iterator[str]:
    size, causal = case.values, bool(case.values["causal"])
    q = (size["batch"], size["target"], size["heads"], size["dim"])
    kv = (size["batch"], size["source"], size["kv_heads"], size["dim"])
    dtype = (torch.float32, torch.float16)[size["type"]]
    base, varied = (
        Instance([torch.empty(s, dtype=dtype) for s in (q, kv, kv)], torch.empty(q))
        for _ in "ab"
    )
    case.problem.generate(case.shape, SEED, base.struct)
    case.problem.solve(case.shape, base.struct)
    case.problem.vary(case.shape, SEED, base.struct, varied.struct)

    for name, made in (("the oracle", base), ("a variation", varied)):
        error = (
            (sdpa(made.inputs, causal, torch.float64) - made.answer).abs().max().item()
        )
        if math.isnan(error) or error > 1e-6:
            yield f"{name} is {error:.2g} from float64"
    if not case.accepts(base, sdpa(base.inputs, causal, dtype)):
        yield f"{dtype} is rejected"
    coarser = torch.float16 if dtype == torch.float32 else torch.float8_e4m3fn
    rounded = [tensor.to(coarser).to(dtype) for tensor in base.inputs]
    if case.accepts(base, sdpa(rounded, causal, dtype)):
        yield f"inputs rounded to {coarser} are accepted"


def main(folder: str, files: list[str]) -> None:
    judges = {"kth": kth_complaints, "attention": attention_complaints}
    cases = configparser.ConfigParser()
    cases.read(files)
    for name in cases.sections():
        problem = name.split("/")[0]
        case = Case(
            Problem.in_dll(c.CDLL(f"{folder}/{problem}.so"), "problem"), cases[name]
        )
        print(f"{name}: {'; '.join(judges[problem](case)) or 'agrees'}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
