"""The parts of the agent's work that need no cluster: records, old facts, and an API server that misbehaves."""

import json
import os
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from support.agent import running_agent
from support.files import write
from support.objects import deployment, no_latest
from support.programs import gate, wait_for

SNAPSHOT = {"apiVersion": "rendergate/v1", "kind": "Snapshot", "metadata": {"name": "cluster"}}
SNAPSHOT["spec"] = {"kubeVersion": "v1.34.0", "unlisted": []}
SHOP = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}


@pytest.fixture
def generate(tmp_path):
    write(tmp_path, {"rendergate.yaml": {"policies": ["policy.yaml"]}, "policy.yaml": no_latest()})
    env = {"RENDERGATE_CONFIG": tmp_path / "rendergate.yaml", "RENDERGATE_VERDICTS": tmp_path / "verdicts"}
    env |= {"ARGOCD_APP_NAME": "web", "ARGOCD_APP_REVISION": "abc"}

    def run(objects, **more):
        return gate("argocd", "generate", cwd=write(tmp_path / "app", {"all.yaml": objects}), env=env | more)

    return run


def test_each_verdict_is_recorded_once_there_is_an_agent(generate, tmp_path):
    generate(deployment()).exits(0)
    assert not (tmp_path / "verdicts").exists()
    (tmp_path / "verdicts").mkdir()
    generate(deployment()).exits(0)
    generate([deployment(f"web-{number}", image="app:latest") for number in range(400)]).exits(1)
    generate("apiVersion: v1\nkind: [").exits(2)
    files = sorted((tmp_path / "verdicts").iterdir())
    records = [json.loads(file.read_text()) for file in files]
    assert [record["verdict"] for record in records] == ["admitted", "denied", "error"]
    assert {(record["call"]["app"], record["call"]["revision"]) for record in records} == {("web", "abc")}
    assert records[1]["blocking"] == {"policy": 400}
    assert files[1].stat().st_size < 64 * 1024


def test_the_oldest_records_give_way(generate, tmp_path):
    folder = write(tmp_path / "verdicts", {f"1{number:018}-1.json": "{}" for number in range(510)})
    generate(deployment()).exits(0)
    names = sorted(os.listdir(folder))
    assert (len(names), names[0]) == (500, f"1{11:018}-1.json")


def test_a_record_that_cannot_be_written_changes_no_verdict(generate):
    assert generate(deployment(), RENDERGATE_VERDICTS="/proc") == generate(deployment()).exits(0)


@pytest.mark.parametrize(
    ("paths", "old", "code"),
    [
        (["live.yaml", "hand.yaml"], "hand.yaml", 0),
        (["live.yaml", "hand.yaml"], "live.yaml", 2),
        (["hand.yaml"], "hand.yaml", 2),
    ],
)
def test_old_facts_end_the_run(tmp_path, paths, old, code):
    settings = {"cluster": paths, "clusterMaxAge": "10m"}
    write(tmp_path, {"gate.yaml": settings, "live.yaml": SNAPSHOT, "hand.yaml": SHOP, "web.yaml": deployment()})
    os.utime(tmp_path / old, (time.time() - 3599.5,) * 2)
    done = gate("check", "web.yaml", "--config=gate.yaml", cwd=tmp_path).exits(code)
    assert (f"{old}: these facts are 1h0m" in done.err and "clusterMaxAge is 10m0s" in done.err) == (code == 2)


class MoodyServer(BaseHTTPRequestHandler):
    """Serves Namespaces, but first refuses a token, asks to wait, lets a list expire, and lets a watch expire."""

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")

    def happens_once(self, event):
        is_first = event not in self.server.happened
        self.server.happened.add(event)
        return is_first

    def do_GET(self):
        path, query = urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)
        if self.headers["Authorization"] != "Bearer new":
            # Replaced whole, as the kubelet does, since another of the client's threads may be reading it.
            draft = self.server.token_file.with_suffix(f".{threading.get_ident()}")
            draft.write_text("new\n")
            draft.replace(self.server.token_file)
            self.answer(401, {"message": "Unauthorized"})
        elif path == "/version" and self.happens_once("throttle"):
            self.answer(429, {"message": "Too many"}, Retry_After="1")
        elif path == "/api/v1/namespaces" and (self.server.token_file.parent / "revoked").exists():
            self.answer(403, {"message": "namespaces is forbidden"})
        elif path == "/api/v1/namespaces":
            self.namespaces(query)
        else:
            resources = [{"name": "namespaces", "kind": "Namespace", "verbs": ["list"]}]
            known = {"/version": {"gitVersion": "v1.34.0"}, "/api/v1": {"resources": resources}, "/apis": {}}
            self.answer(200 if path in (*known, "/readyz") else 404, known.get(path, {}))

    def namespaces(self, query):
        def page(name, token):
            metadata = {"continue": token, "resourceVersion": "7"}
            items = [{"metadata": {"name": name}}]
            self.answer(200, {"apiVersion": "v1", "kind": "NamespaceList", "metadata": metadata, "items": items})

        if "watch" in query and self.happens_once("expired watch"):
            self.answer(200, {"type": "ERROR", "object": {"code": 410, "message": "too old"}})
        elif "watch" in query:
            added = {**SHOP, "metadata": {"name": "watched", "resourceVersion": "8"}}
            self.answer(200, {"type": "ADDED" if query["resourceVersion"] == ["7"] else "BOOKMARK", "object": added})
        elif "continue" not in query:
            page("first", "a/b+c")
        elif self.happens_once("expired list"):
            self.answer(410, {"message": "expired"})
        else:
            assert query["continue"] == ["a/b+c"]
            page("relisted" if "expired watch" in self.server.happened else "second", "")

    def log_message(self, *_):
        pass


@contextmanager
def moody_kubeconfig(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), MoodyServer) as server:
        server.happened, server.token_file = set(), folder / "token"
        threading.Thread(target=server.serve_forever).start()
        settings = {
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "clusters": [{"name": "a", "cluster": {"server": f"http://127.0.0.1:{server.server_port}"}}],
            "users": [{"name": "a", "user": {"tokenFile": "token"}}],
        }
        try:
            yield write(folder, {"kubeconfig": settings, "token": "old"}) / "kubeconfig"
        finally:
            server.shutdown()


def test_the_client_follows_the_api_servers_rules(tmp_path):
    facts = tmp_path / "facts/cluster.yaml"
    with (
        moody_kubeconfig(tmp_path) as kubeconfig,
        running_agent(tmp_path, "--kubeconfig", kubeconfig, "--interval=0.1") as agent,
    ):
        wait_for("the watched namespace", lambda: facts.exists() and "watched" in facts.read_text(), 30)
        assert "failed" not in agent.log()
        (tmp_path / "revoked").touch()
        agent.wait_for_log("failed: GET /api/v1/namespaces: 403: namespaces is forbidden")
    assert [line.split()[1] for line in facts.read_text().splitlines() if "name:" in line] == [
        "cluster",
        "first",
        "relisted",
        "watched",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--facts-file is required"),
        (["--facts-file=f", "--interval=soon"], '--interval takes a duration above zero, such as 60s, not "soon"'),
        (["--facts-file=f"], "this is not a pod, since KUBERNETES_SERVICE_HOST is not set; pass --kubeconfig"),
        (["--facts-file=f", "--kubeconfig=proxied"], "proxied:3: clusters[a].cluster.proxy-url: this is not supported"),
    ],
)
def test_a_bad_start_says_why(tmp_path, options, message):
    proxied = "current-context: a\ncontexts: [{name: a, context: {cluster: a}}]\n"
    write(tmp_path, {"proxied": proxied + "clusters: [{name: a, cluster: {server: x, proxy-url: y}}]\n"})
    env = {"KUBECONFIG": "", "KUBERNETES_SERVICE_HOST": ""}
    assert message in gate("agent", *options, cwd=tmp_path, env=env).exits(2).err
