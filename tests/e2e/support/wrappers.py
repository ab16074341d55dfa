"""The wrappers, installed as in the repo-server."""

import os
from pathlib import Path

from support.files import read
from support.programs import BINARY, ROOT, run


def path_with_wrappers(folder: Path) -> str:
    """Runs the shipped init container's command in `folder`, and gives a PATH that starts there."""
    (container,) = read(ROOT / "argocd-cmp/wrappers/repo-server.yaml")["spec"]["template"]["spec"]["initContainers"]
    run(*container["command"], cwd=folder, env={"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}).exits(0)
    return f"{folder}:{os.environ['PATH']}"
