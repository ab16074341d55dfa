import os

import pytest

pytest.register_assert_rewrite("support")

from support.programs import BINARY, TOOLS  # noqa: E402

SOMETHING_WAS_SKIPPED = 77  # ctest's SKIP_RETURN_CODE


def pytest_configure() -> None:
    """Keeps the developer's own settings and clusters out of the tests, and puts the tested programs on PATH."""
    for name in list(os.environ):
        if name.startswith(("RENDERGATE_", "ARGOCD_", "KUBE_", "HELM_", "GIT_")):
            del os.environ[name]
    os.environ["KUBECONFIG"] = os.devnull
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    os.environ["PATH"] = os.pathsep.join([str(BINARY.parent), str(TOOLS / "programs/bin"), os.environ["PATH"]])


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """No test fills the developer's cache, or gets a render from another test."""
    monkeypatch.setenv("RENDERGATE_CACHE", str(tmp_path_factory.mktemp("cache")))


def pytest_sessionfinish(session: pytest.Session) -> None:
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.exitstatus == 0 and reporter and reporter.stats.get("skipped"):
        session.exitstatus = SOMETHING_WAS_SKIPPED
