"""Usage, completion in real bash and zsh, and the manual page in real man."""

import re

import pytest

from support.files import write
from support.programs import BINARY, gate, need, run
from support.terminal import on_terminal


def commands():
    listing = gate("--help").exits(0).out.partition("Commands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  ([a-z-]+(?: [a-z-]+(?= ))?) ", listing, re.MULTILINE)


def options_of(command):
    return re.findall(r"^  (?:-\w, |    )(--[\w-]+)", gate(*command.split(), "--help").exits(0).out, re.MULTILINE)


def test_help_lists_the_commands():
    assert {"render", "argocd generate", "helm post-render", "completion"} < set(commands())
    assert {"--output", "--policies"} < set(options_of("render"))


def test_no_command_gives_usage():
    assert "Usage: rendergate COMMAND" in on_terminal(BINARY).exits(2).out
    assert "Usage: rendergate COMMAND" in run("sh", "-c", '"$0" </dev/null', BINARY).exits(2).err
    assert "Usage: rendergate COMMAND" in gate().exits(2).err


def test_options_before_a_command_are_refused():
    assert "a command goes before its options" in gate("--strict", "check").exits(2).err


@pytest.fixture(params=["bash", "zsh from fpath", "zsh sourced"])
def completed(request, tmp_path):
    """Types each line after "rendergate " in an interactive shell, and gives the arguments that it then ran."""
    shell = request.param.split()[0]
    need(shell)
    script = gate("completion", shell).exits(0).out
    load = {
        "bash": "source ../functions/_rendergate",
        "zsh from fpath": "fpath=(${PWD:h}/functions $fpath); autoload compinit; compinit -u -D",
        "zsh sourced": "autoload compinit; compinit -u -D; source ../functions/_rendergate",
    }[request.param]
    recorder = "rendergate() { printf '%s|' \"$@\" >>../ran; echo >>../ran; }"
    files = {"functions/_rendergate": script, ".zshrc": f"{load}\n{recorder}\nunset HISTFILE\n"}
    write(tmp_path, {**files, "work/my app.yaml": "", "work/overlays/a": "", "work/other.yaml": ""})
    command = ["bash", "--rcfile", "../.zshrc", "-i"] if shell == "bash" else ["zsh", "--no-globalrcs", "-i"]

    def complete(*lines):
        write(tmp_path, {"ran": ""})
        keys = "".join(f"rendergate {line}\n" for line in lines) + "exit\n"
        env = {"HOME": tmp_path, "ZDOTDIR": tmp_path, "INPUTRC": "/dev/null"}
        on_terminal(*command, keys=keys, cwd=tmp_path / "work", env=env).exits(0)
        return [
            [word.rstrip("=/") for word in ran.split("|")[:-1]] for ran in (tmp_path / "ran").read_text().splitlines()
        ]

    return complete


def test_completion(completed):
    expected = {
        "ren\t": ["render"],
        "--ver\t": ["--version"],
        "argo\t\t": ["argocd", "generate"],
        "helm p\t--log\t": ["helm", "post-render", "--log-file"],
        "completion z\t": ["completion", "zsh"],
        "check --strict --expl\t": ["check", "--strict", "--explain"],
        "render --expl\t": ["render", "--expl"],
        "check --format sa\t": ["check", "--format", "sarif"],
        "check --format=mark\t": ["check", "--format=markdown"],
        "render -o j\t": ["render", "-o", "json"],
        "render my\t": ["render", "my app.yaml"],
        "check --config=my\t": ["check", "--config=my app.yaml"],
        "check --policies a --policies ov\t": ["check", "--policies", "a", "--policies", "overlays"],
        "flux push --path o\t": ["flux", "push", "--path", "overlays"],
        "flux push oci://a/b --dry\t": ["flux", "push", "oci://a/b", "--dry-run"],
        "check --timeout my\t": ["check", "--timeout", "my"],
        "test a my\t": ["test", "a", "my app.yaml"],
        "snapshot my\t": ["snapshot", "my"],
    }
    assert completed(*expected) == list(expected.values())


def test_every_option_completes(completed):
    for command in commands():
        options = options_of(command)
        unique = [option for option in options if sum(other.startswith(option[:-1]) for other in options) == 1]
        ran = completed(*(f"{command} {option[:-1]}\t" for option in unique))
        assert ran == [[*command.split(), option] for option in unique]


@pytest.mark.parametrize(("command", "option"), [("check", "--format"), ("test", "--format"), ("render", "--output")])
def test_offered_values_are_the_accepted_ones(command, option):
    script = gate("completion", "bash").out.partition(f"' {command} '*)")[2]
    offered = re.search(rf"{option}:\*.*offered='(.*)'", script)[1].split()
    refusal = gate(command, option, "?").exits(2).err
    assert re.split(", | or ", re.search(r"(?:are|one of|takes) (.*?)(?:, not|\n)", refusal)[1]) == offered


@pytest.mark.parametrize("arguments", [[], ["fish"]])
def test_unknown_shell_is_refused(arguments):
    assert "completion takes bash or zsh" in gate("completion", *arguments).exits(2).err


def test_manual_holds_all_of_the_help(tmp_path):
    need("man")
    write(tmp_path, {"rendergate.1": gate("man").exits(0).out})
    shown = run("man", "--warnings=w", "-l", tmp_path / "rendergate.1", env={"LC_ALL": "C.UTF-8", "MANWIDTH": "400"})
    assert shown.exits(0).err == ""
    manual = " ".join(shown.out.split())
    assert gate("--version").out.strip() in manual
    for command in commands():
        for line in gate(*command.split(), "--help").out.splitlines():
            if not line.startswith(("Usage:", "Options:", "Examples:", "Exit codes:", "  -h, --help")):
                assert " ".join(line.split()) in manual
