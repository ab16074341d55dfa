"""Running a program on a terminal of its own."""

import os
import pty
import select
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

from support.programs import Run, need


def on_terminal(
    *command: str | Path, keys: str = "", cwd: Path | None = None, env: Mapping[str, str | Path] | None = None
) -> Run:
    """Types the keys, which must fit in the terminal's buffer, and gives all that is shown as `out`."""
    need("setsid")
    assert len(keys) < 4000
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "dumb", **(env or {})}
    process = subprocess.Popen(
        ["setsid", "--ctty", "--wait", *command], stdin=theirs, stdout=theirs, stderr=theirs, cwd=cwd, env=environment
    )
    os.close(theirs)
    shown, deadline = b"", time.monotonic() + 120
    try:
        os.write(ours, keys.encode())
        while select.select([ours], [], [], max(0, deadline - time.monotonic()))[0]:
            shown += os.read(ours, 65536)
        process.kill()
    except OSError:
        pass  # The program has closed the terminal.
    finally:
        code = process.wait()
        os.close(ours)
    return Run(code, shown.decode(errors="replace").replace("\r\n", "\n"), "")
