"""A Helm repository on loopback."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.programs import run


@contextmanager
def chart_repository(chart: Path, folder: Path) -> Iterator[str]:
    """Packages the chart into `folder`, and gives the URL that serves it."""
    run("helm", "package", chart, "--destination", folder).exits(0)
    run("helm", "repo", "index", folder).exits(0)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
