"""Test input on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from support.programs import need, run


def write(folder: Path, files: Mapping[str, Any]) -> Path:
    """Writes each string as it is, each list as a YAML stream and anything else as YAML. Returns the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = yaml.safe_dump_all(content if isinstance(content, list) else [content])
        path.write_text(content, encoding="utf-8")
    return folder


def read(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def commit(repository: Path) -> str:
    """Commits everything in the folder to the branch main, and returns the commit."""
    need("git")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    run("git", "init", "--initial-branch=main", cwd=repository).exits(0)
    run("git", "add", "--all", cwd=repository).exits(0)
    run("git", *identity, "commit", "--message=Change", cwd=repository).exits(0)
    return run("git", "rev-parse", "HEAD", cwd=repository).exits(0).out.strip()
