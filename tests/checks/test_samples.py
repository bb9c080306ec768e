import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from benchpost.checks.rules.samples import (
    SampleError,
    sample_in,
    validate_json,
    validate_toml,
    validate_yaml,
)

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=8,
)  # fmt: skip


def error_in(validate, text, **options):
    try:
        validate(text, **options)
    except SampleError as error:
        return error
    return None


@pytest.mark.parametrize(
    "text",
    [
        "",
        '"a": 1',
        '"a": {"b": 1},\n"c": 2,',
        '{\n...\n"a": 1\n...\n}',
        '{"a": 1, ...}',
        '{"a": [1, 2, …], "b": {...}, "c": ...}',
        '{\n"a": 1,\n... more options\n}',
        '{"a": 1,\n"..."\n"b": 2,\n"..."\n}',
        '{"a": <your value>, <key>: 2, <more options>}',
        '{"a": ${HOME}, "b": {{ size }}, "c": BATCH_SIZE, "d": [q_size, -1], "e": int}',
        '{"a": [true|false] (deprecated), "b": [cpu|nvme], "c": "x" | "y",}',
        '{\n// ... other options\n"a": 1, /* why */\n"b": 2 # note\n}',
        '{"a": 1,\n// ...\n}',
        '{"a": 1}\n{"a": 2}',
        '{"a": 1},\n{"a": 2},',
        'config = {"a": 1}',
        'POST /items\nAccept: application/json\n\n{"a": 1}',
        '{"a": {\n"b": 1,\n...',
        '...\n"b": 1\n}\n}',
        '{"url": "https://example.org/#x(1)"}',
        '{"a": 1,\n// more options\n}',
        '{"a": [1, 2, etc.],\n.\n.\n}',
    ],
)
def test_deliberate_json_fragments_pass(text):
    assert error_in(validate_json, text) is None


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('{\n"a": 1\n"b": 2\n}', 3, 'a comma is missing before "b"'),
        ('"a": 1\n"b": 2', 2, "a comma is missing"),
        ('{\n...\n"a": <x>\n"b": 2,\n...\n}', 4, "a comma is missing"),
        ('{"a": [true|false]\n"b": 2}', 2, "a comma is missing"),
        ('{"a": 1 // why\n"b": 2}', 2, "a comma is missing"),
        ("[1,\n2\n3]", 3, "a comma is missing"),
        ('{\n"a": 1,\n}', 3, "before the closing '}'"),
        ('{"a": 1, // why\n}', 2, "before the closing"),
        ('{"a": 1\n// why\n"b": 2}', 3, "a comma is missing"),
        ('"a": [\n1,\n]', 3, "before the closing ']'"),
        ('{\n"a": None}', 2, "write null"),
        ('{"a": True}', 1, "write true"),
        ('{"a": cpu}', 1, "'cpu' is not a JSON value"),
        ('{"a": .5}', 1, "'.5' is not"),
        ('{"a": 1_000}', 1, "'1_000' is not"),
        ("{\n\"a\": ['x']}", 2, "quoted with '"),
        ("{“a”: 1}", 1, "quoted with “"),
        ("{a: 1}", 1, "has no quotes"),
        ('"a"=1', 1, "no ':' follows"),
        ('"a": {\n"b": {}\n\n', 2, "never closed"),
        ('{"a": 1}\n}', 2, "'}' stands where"),
        ('{"a": [1}', 1, "',' or ']'"),
        ('{"a": "b\n}', 1, "string is never closed"),
        ('{"a": "C:\\data"}', 1, "unknown escape"),
        ('{"a":', 1, "the sample ends"),
        ('{"a": 1,, "b": 2}', 1, "where a key"),
        ("[" * 5000, 1, "nest more than"),
    ],
)
def test_json_errors_are_located(text, line, said):
    error = error_in(validate_json, text)
    assert error.line == line
    assert said in f"{error.message}; {error.remedy}"


def test_trailing_commas_can_be_allowed():
    assert error_in(validate_json, '{"a": 1,}', allow_trailing_commas=True) is None


@given(VALUES, st.sampled_from([None, 2]))
def test_whatever_the_libraries_write_passes(value, indent):
    assert error_in(validate_json, json.dumps(value, indent=indent, ensure_ascii=False)) is None
    assert error_in(validate_yaml, yaml.safe_dump(value)) is None


@given(st.lists(VALUES.filter(lambda value: value not in ("...", "…")), min_size=2, max_size=4))
def test_a_dropped_comma_is_always_found(values):
    members = [f'"k{n}": {json.dumps(value)}' for n, value in enumerate(values)]
    assert error_in(
        validate_json, "{\n" + ",\n".join(members[:-1]) + f"\n{members[-1]}}}"
    ).line == (len(members) + 1)


@given(st.text("{}[]<>:,.=|\"'\\#/*-$% \t\na1", max_size=30))
def test_any_text_gives_a_line_of_its_own_or_passes(text):
    for validate in (validate_json, validate_yaml, validate_toml):
        error = error_in(validate, text)
        assert error is None or 1 <= error.line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("validate", "text"),
    [
        (validate_yaml, "a:\n  ...\n  b: 1\n...\nc: 2"),
        (validate_yaml, "...\n    deep: 1\n  shallow: 2\ntop: 3"),
        (validate_yaml, "a: !Ref x\nb: *defined_elsewhere\n---\nc: <value>"),
        (validate_yaml, "{{- if .on }}\nimage: {{ .name }}:{{ .tag }}\n{{- end }}"),
        (validate_yaml, "run: ${{ matrix.os }}"),
        (validate_yaml, "---\ntitle: A post\n---\n\nSome prose: with: colons\n* and more"),
        (validate_toml, '[tool]\n...\nname = <name>\nlist = ["a", ...]\nt = { a = 1, ... }'),
        (validate_toml, "[tool.<one>]\na = ...\n[tool.<two>]\na = 1"),
        (validate_toml, "[a]\n# Before\nb = 1\n# After\nb = 2\n\n[a]\nc = { d = 1, .. }"),
        (validate_toml, '+++\ntitle = "A post"\n+++'),
    ],
)
def test_deliberate_yaml_and_toml_fragments_pass(validate, text):
    assert error_in(validate, text) is None


@pytest.mark.parametrize(
    ("validate", "text", "line"),
    [
        (validate_yaml, "a:\n    b: 1\n  c: 2", 3),
        (validate_yaml, "a: 1\nb: c: d", 2),
        (validate_yaml, "a:\n\tb: 1", 2),
        (validate_yaml, 'a: "open\nb: 1\nc: 2', 1),
        (validate_yaml, "a: 1\nb 2\nc: 3", 2),
        (validate_yaml, "a: 1\n...\nb: c: d", 3),
        (validate_yaml, "---\na: 1\n---\nb: 1\nc: d: e", 5),
        (validate_yaml, "[" * 5000, 1),
        (validate_toml, "[a]\nb = text", 2),
        (validate_toml, '...\nb = [\n"x"\n"y"]', 4),
        (validate_toml, "a = 1\na = 2", 2),
        (validate_toml, "a = 1\n\na = 2\nb = x", 4),
        (validate_toml, "a = " + "[" * 5000, 1),
    ],
)
def test_yaml_and_toml_errors_are_located(validate, text, line):
    assert error_in(validate, text).line == line


@pytest.mark.parametrize(
    ("language", "text", "line"),
    [
        ("JSON", "$ curl \\\n  -d '{\n}'\n{\"a\": 1}", None),
        ("JSON", '$ cat a.json\n{"a": 1\n"b": 2}', 3),
        ("JSON", 'event: more\ndata: {"a": 1}\n\ndata: [DONE]', None),
        ("JSON", '{\n-  "a": 1\n+  "a": 2\n}', None),
        ("YAML", "cat <<EOF | kubectl apply -f -\na: 1\nEOF", None),
        ("YAML", "$ cat a.yml\na: b: c", 2),
    ],
)
def test_a_sample_is_found_in_a_transcript_or_a_diff(language, text, line):
    validate = validate_json if language == "JSON" else validate_yaml
    error = error_in(validate, sample_in(text, language))
    assert (error and error.line) == line
