"""`rendergate eval` as a black box."""

import json

import pytest

from support.programs import gate


@pytest.mark.parametrize("text", ['{"a": [{"b": 1}, {}]}', "a:\r\n- b: 1\r\n- {}"])
def test_reads_json_or_yaml_from_a_file_or_standard_input(tmp_path, text):
    (tmp_path / "input").write_text(text)
    expression = "--jmespath=[a[].b, missing]"
    assert json.loads(gate("eval", expression, tmp_path / "input").out) == [[1], None]
    assert json.loads(gate("eval", expression, "-", stdin=text).out) == [[1], None]


def test_the_input_is_null_without_a_file():
    assert gate("eval", "--jmespath=type(@)", stdin="{}").out == '"null"\n'


def test_cel_sees_the_input_as_object():
    assert json.loads(gate("eval", "--cel=object.a.map(x, x * 2)", "-", stdin="a: [1, 2]").out) == [2, 4]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "eval needs an expression"),
        (["--jmespath=a..b"], "\n  a..b\n    ^\n"),
        (["--jmespath=abs('x')"], "abs(): argument 1 must be a number, not a string"),
        (["--jmespath=a", "absent.yaml"], "absent.yaml"),
        (["--cel=1 +* 2"], "\n  1 +* 2\n     ^\n"),
        (["--cel={}.a"], "no such key: a"),
        (["--cel=1", "--jmespath=a"], "not both"),
    ],
)
def test_an_error_is_exit_2_with_a_reason(arguments, reason):
    result = gate("eval", *arguments)
    assert (result.code, result.out) == (2, "")
    assert reason in result.err
