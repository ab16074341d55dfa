"""Finding and running the gate and the real programs."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples"
TOOLS = ROOT / ".tools"
BINARY = Path(os.environ.get("RENDERGATE_BINARY", ROOT / "build/rendergate")).resolve()

T = TypeVar("T")


def unavailable(reason: str) -> NoReturn:
    """Skips the test, or in CI fails it."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{reason}, and CI skips nothing")
    pytest.skip(reason)


def need(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        unavailable(f"needs {', '.join(missing)}")


@dataclass
class Run:
    code: int
    out: str
    err: str

    def exits(self, code: int) -> "Run":
        assert self.code == code, f"exit code {self.code}, expected {code}\n{self.err}{self.out}"
        return self

    def json(self) -> Any:
        return json.loads(self.out)

    def objects(self) -> dict[str, Any]:
        """The manifests on standard output, by Kind/name."""
        return {f"{item['kind']}/{item['metadata']['name']}": item for item in yaml.safe_load_all(self.out) if item}


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str | Path] | None = None,
    stdin: str = "",
    timeout: float = 300,
) -> Run:
    """Runs a command to its end. `env` adds to the environment."""
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **(env or {})}, input=stdin.encode(), capture_output=True, timeout=timeout
    )
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def gate(*arguments: str | Path, **options: Any) -> Run:
    return run(BINARY, *arguments, **options)


def path_with_helm(major: int) -> str:
    """A value for PATH under which `helm` has this major version."""
    for path in (os.environ["PATH"], f"{TOOLS / 'helm3/bin'}{os.pathsep}{os.environ['PATH']}"):
        helm = shutil.which("helm", path=path)
        if helm and run(helm, "version", "--short").out.startswith(f"v{major}."):
            return path
    unavailable(f"needs Helm {major}")


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 180) -> T:
    """Polls until `probe` gives a true value, and returns that."""
    deadline = time.monotonic() + seconds
    pause = 0.02
    while not (value := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(pause)
        pause = min(pause * 2, 1)
    return value
