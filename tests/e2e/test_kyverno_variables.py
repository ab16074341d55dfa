"""Variables, context entries and loops must give what the real Kyverno CLI gives."""

import json

from support.kyverno import differences, mutations, policy, statuses

SPEC = {
    "a": 1,
    "marks": ["<&>", 1.5],
    "text": "x",
    "none": None,
    "list": [{"name": "p", "v": 1}, {"name": "q"}],
    "words": ["u", "w"],
    "empty": [],
}


def sample(name):
    return {
        "apiVersion": "example.com/v1",
        "kind": "Sample",
        "metadata": {"name": name, "namespace": "shop"},
        "spec": SPEC,
    }


def equals(key, value=1):
    return {"key": "{{ " + key + " }}", "operator": "Equals", "value": value}


def deny(*conditions):
    return {"deny": {"conditions": {"all": list(conditions)}}}


def test_validations(tmp_path):
    spec = "request.object.spec"
    true, false, broken = equals(f"{spec}.a"), equals(f"{spec}.a", 2), equals(f"{spec}.absent")
    lists = [[], [true], [false], [broken], [true, broken], [false, broken]]
    blocks = [{"any": each} for each in lists] + [{"all": each} for each in lists] + lists[1:]
    blocks += [{"any": [false], "all": [broken]}, {"any": [true], "all": [false]}]
    rules = [{"validate": {"deny": {"conditions": block}}} for block in blocks]
    rules += [{"preconditions": block, "validate": {"deny": {}}} for block in blocks]
    variables = [
        {**source, **fallback}
        for source in [{"jmesPath": f"{spec}.{key}"} for key in ("a", "none", "absent", "absent.deeper", "none.deeper")]
        + [{"value": {"b": 1}, "jmesPath": key} for key in "bc"]
        + [{"value": "{{ " + spec + ".absent }}"}]
        for fallback in ({}, {"default": 1})
    ]
    rules += [
        {"context": [{"name": "v", "variable": variable}], "validate": deny(equals(key))}
        for variable in variables
        for key in ("v", "v || `1`", "`2`")
    ]
    bodies = [
        deny(equals("element.v")),
        deny(equals("element.v", 2)),
        {"pattern": {"name": "p"}},
        deny(equals("elementIndex")),
    ]
    bodies += [{"pattern": {"(name)": "z", "v": 1}}, {"preconditions": {"all": [false]}, "deny": {}}]
    bodies += [{"elementScope": False, "pattern": {"spec": {"text": "{{ element.name }}"}}}]
    sources = [f"{spec}.{key}" for key in ("list", "list[0]", "words", "empty", "none", "absent")] + [
        f"reverse({spec}.list)"
    ]
    rules += [{"validate": {"foreach": [{"list": source, **body}]}} for source in sources for body in bodies]
    patterns = [
        {"a": "$(./../b)", "=(b)": "1"},
        {"a": "$(>=./../b)", "=(b)": 2},
        {"text": "$(NAME)"},
        {"text": "\\$(NAME)"},
    ]
    rules += [{"validate": {"pattern": {"spec": pattern}}} for pattern in patterns]
    policies = [policy(f"p{i}", rule, kinds=["Sample"]) for i, rule in enumerate(rules)]
    wanted, found = statuses(tmp_path, policies, [sample("o")])
    # Kyverno reports nothing for a loop that applies to no element.
    assert (
        differences(wanted, {key: status for key, status in found.items() if status != "skip" or key in wanted}) == {}
    )


def test_mutations(tmp_path):
    def append(value):
        return json.dumps([{"op": "add", "path": "/spec/empty/-", "value": value}])

    words = "request.object.spec.words"
    values = ["{{ request.object.spec.list }}", "is {{ request.object.spec.list }}", "{{ request.object.spec.none }}"]
    values += [
        "is {{ request.object.spec.none }}",
        "\\{{ a }}",
        "{{ request.object.spec.a }}{{ request.object.spec.marks }}",
    ]
    rules = [{"patchStrategicMerge": {"spec": {"text": value, "b": 1}}} for value in values]
    rules += [{"patchStrategicMerge": {"spec": {"{{ request.object.spec.text }}": 1, "a": "{{ add({{ @ }}, `1`) }}"}}}]
    rules += [
        {"foreach": [{"list": source, "patchesJson6902": append("{{ element }}{{ elementIndex }}"), **order}]}
        for source in (words, "request.object.spec.absent", "request.object.spec.text")
        for order in ({}, {"order": "Descending"})
    ]
    inner = {"list": words, "patchesJson6902": append("{{ element0 }}{{ element1 }}")}
    rules += [{"foreach": [{"list": words, "foreach": [inner]}]}]
    counting = {"list": words, "patchesJson6902": append("{{ length(request.object.spec.empty) }}")}
    rules += [{"foreach": [counting, counting]}]
    rules += [{"foreach": [{"list": words, "patchStrategicMerge": {"spec": {"text": "{{ element }}"}}}]}]
    rules += [
        {
            "patchesJson6902": json.dumps(
                [{"op": "test", "path": "/spec/a", "value": a}, {"op": "remove", "path": "/spec/a"}]
            )
        }
        for a in (1, 2)
    ]
    policies = [policy(f"p{i}", {"mutate": rule}, kinds=["Sample"], names=[f"o{i}"]) for i, rule in enumerate(rules)]
    objects = [{**sample(f"o{i}"), "spec": {k: v for k, v in SPEC.items() if v is not None}} for i in range(len(rules))]
    assert differences(*mutations(tmp_path, policies, objects)) == {}
