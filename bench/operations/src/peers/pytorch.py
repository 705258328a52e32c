"""Eager PyTorch as a peer: `pytorch.py DEVICE OPERATION`. process.rs describes the protocol."""

import math
import struct
import sys
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional


def square(elements: Tensor) -> Tensor:
    return elements.view(math.isqrt(len(elements)), -1)


# The width of the catalogue's rows.
ROW = 1024

OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "copy": torch.clone,
    "fused sum of (a - b)²": lambda a, b: ((a - b) ** 2).sum(),
    "matrix product": lambda a, b: square(a) @ square(b),
    "softmax": lambda x: x.view(-1, ROW).softmax(dim=1),
    "layer norm": lambda x, scale, bias: functional.layer_norm(x.view(-1, ROW), [ROW], scale, bias, eps=1e-5),
}


def read_number() -> int:
    return int(struct.unpack("=I", sys.stdin.buffer.read(4))[0])


def read_floats() -> Tensor:
    return torch.frombuffer(bytearray(sys.stdin.buffer.read(4 * read_number())), dtype=torch.float32)


def send(data: bytes | bytearray) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send_output(output: Tensor) -> None:
    data = bytearray(4 * output.numel())
    torch.frombuffer(data, dtype=torch.float32).copy_(output.flatten())
    send(struct.pack("=II", 1, output.numel()))
    send(data)


def main(device: str, name: str) -> None:
    # cuBLAS must not round its inputs to TF32.
    torch.set_float32_matmul_precision("highest")
    operation = OPERATIONS[name]
    send(f"{torch.cuda.get_device_name() if device == 'cuda' else device}\n".encode())
    inputs = [read_floats().to(device) for _ in range(read_number())]
    output = torch.empty(0)
    while command := sys.stdin.buffer.read(1):
        if command == b"s":
            output = operation(*inputs)
        elif command == b"w":
            if device == "cuda":
                torch.cuda.synchronize()
            send(command)
        else:
            send_output(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
