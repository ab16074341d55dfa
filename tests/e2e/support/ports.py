"""Loopback ports that no other test run takes."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

BLOCK = 16


def _bind(port: int, stack: ExitStack) -> None:
    stack.enter_context(socket.socket()).bind(("127.0.0.1", port))


@contextmanager
def free_ports() -> Iterator[range]:
    """Reserves 15 consecutive ports, below those that the kernel gives to clients.

    The port before them stays bound, which keeps other runs out of the block while its servers start and restart.
    """
    for lock in range(21000, 32000, BLOCK):
        ports = range(lock + 1, lock + BLOCK)
        with ExitStack() as reservation:
            try:
                _bind(lock, reservation)
                with ExitStack() as probes:
                    for port in ports:
                        _bind(port, probes)
            except OSError:
                continue
            yield ports
            return
    raise RuntimeError("no block of loopback ports is free")
