"""TeX to MathML, with no site."""

from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpost.graphics.maths import dialect, mathml
from benchpost.graphics.maths.tex import expand, from_mathjax
from benchpost.util.problems import InputError


def convert(tex, macros=None):
    rows = mathml.parse_rows(expand(dialect.read(tex), macros or {}))
    return mathml.convert(rows, display=True, numbers={})


def cells(tex):
    table = ElementTree.fromstring(convert(tex)).find(".//mtable")
    return [["".join(cell.itertext()) for cell in row] for row in table]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"a\*b", "a*b"),
        (r"x\_{i}", "x_i"),
        (r"\\{a\\}", r"\{a\}"),
        ("a % why\n+ b", "a+b"),
        ("a\n% why\n+ b", "a+b"),
        (r"\text{50% of a_b}", r"\text{50\% of a\_b}"),
        (r"\text{if $x_i$ is}", r"{\text{if }{x_i}\text{ is}}"),
        (r"\mbox{a}", r"\text{a}"),
        (r"\mathbbm{1}", r"\mathbb{1}"),
        (r"\left<a\right>", r"\left\langle a\right\rangle"),
        (r"\color{#f00}a", r"\color{red}a"),
        (r"\textcolor{darkgreen}{a}b", r"{\color[HTML]{006400}a}b"),
        (r"\textcolor{#00f}\mathbf{a}b", r"{\color{blue}\mathbf{a}}b"),
        (r"a\newline b", r"a\\b"),
        (r"a\hspace*{1em}\dotsc", r"a\hspace{1em}\ldots"),
        (r"\bbox[yellow]{a}\colorbox{red}{b}", r"\boxed{a}\boxed{\text{b}}"),
        (r"\pmatrix{a\cr b}", r"\begin{pmatrix}a\\b\end{pmatrix}"),
        (r"\DeclarePairedDelimiter\f{[}{]}\f*{a}\f b", r"\left[a\right]\left[b\right]"),
        (r"\require{cancel}\large a", "a"),
        (r"\newcommand{\R}{\mathbb{Q}}\R", r"\mathbb{Q}"),
        (r"\newcommand\f[2][a]{#1+#2}\f{b}\f[c]d", "a+bc+d"),
        (r"\def\f#1#2{#2#1}\alpha\f ab", r"\alpha ba"),
        (r"\def\f{a}\providecommand{\f}{b}\let\g=\f\g", "a"),
        (r"\DeclareMathOperator*{\top}{top}\top_x", r"\operatorname*{top}_x"),
        (r"\begin{equation}a\label{x}\end{equation}", "a"),
        (r"\begin{array}{@{}c@{}}a\end{array}", r"\begin{array}{c}a\end{array}"),
    ],
)
def test_what_people_write_means_the_same_as_plain_tex(written, plain):
    assert convert(written) == convert(plain)


@pytest.mark.parametrize(
    ("tex", "tag", "texts"),
    [
        (r"\mathop{\arg\min}\limits_x", "munder", ["arg\u2061min", "x"]),
        (r"\mathop{\mathbb E}_{x}", "munder", ["𝔼", "x"]),
        (r"\mathop\sum\limits_i^n", "munderover", ["∑", "i", "n"]),
        (r"\mathop\mathrm{top}\nolimits_k", "msub", ["top", "k"]),
        (r"\operatorname{\mathbb E}_x", "msub", ["𝔼", "x"]),
        (r"\operatorname*{L_2}_x", "munder", ["L2", "x"]),
        (r"x_\mathop{\mathop{a}}", "msub", ["x", "a"]),
    ],
)
def test_any_formula_can_be_an_operator_with_limits(tex, tag, texts):
    scripted = ElementTree.fromstring(convert(tex)).find(f".//{tag}")
    assert ["".join(part.itertext()) for part in scripted] == texts


@pytest.mark.parametrize(
    "template",
    [
        "BODY",
        *(
            rf"\begin{{{name}}}BODY\end{{{name}}}"
            for name in ("align", "align*", "aligned", "flalign", "split", "eqnarray")
        ),
        r"\begin{alignat}{1}BODY\end{alignat}",
        r"\begin{alignedat}{1}BODY\end{alignedat}",
        r"\begin{aligned}[t]BODY\end{aligned}",
        r"\begin{equation}\begin{split}BODY\end{split}\end{equation}",
        r"\begin{smallmatrix}BODY\end{smallmatrix}",
    ],
)
def test_rows_and_columns_are_kept(template):
    assert cells(template.replace("BODY", r"a &= b \\[2pt] c &= d \\")) == [
        ["a", "=b"],
        ["c", "=d"],
    ]


@pytest.mark.parametrize(
    "tex", [r"a \\ b", "a\n\nb", r"\sum_{\substack{a\\b}}", r"\begin{multline}a\\b\end{multline}"]
)
def test_lines_stay_apart(tex):
    assert cells(tex) == [["a"], ["b"]]


def test_a_row_may_start_with_a_bracket():
    assert cells(r"a \\ [b]") == [["a"], ["[b]"]]


def test_tags_may_hold_anything_and_stay_text():
    rows = cells(r"a \tag{$\dagger$} \\ b \tag*{<i>} \\ c")
    assert [row[-1] for row in rows] == ["(†)", "<i>", ""]


def test_mathjax_macros():
    macros = from_mathjax({"RR": r"\mathbb{R}", "b": [r"\mathbf{#1}", 1], "o": ["#1#2", 2, "x"]})
    assert convert(r"\RR\b{v}\o y", macros) == convert(r"\mathbb{R}\mathbf{v}xy")


@pytest.mark.parametrize(
    ("tex", "said"),
    [
        (r"\nope", r'unknown command "\nope"'),
        (r"\frac{1", '"{" is never closed'),
        (r"a \tag1 \tag2 \begin{matrix}\end{matrix}", "second"),
        (r"\eqref{x}", 'the label "x"'),
        (r"\def\a{\a\a}\a", "expands past"),
        (r"\def\a#1.{#1}", "delimited"),
        (r"\newcommand{\a}[x]{b}", "0 to 9"),
        ("{" * 50 + "}" * 50, "40 levels"),
        (r"\sqrt" * 999 + " x", "too deeply"),
        (r"\sqrt" * 19_000 + " x", "1,000 commands"),  # This one would crash the interpreter.
        ("x" * 20_001, "20,000 symbols"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_say_what_is_wrong(tex, said):
    with pytest.raises(InputError) as raised:
        convert(tex)
    assert said in raised.value.problem.message


PIECES = r"""a 1 { } { } [ ] & \\ ^ _ $ % # < \ \text \tag \label \def \newcommand \f \frac \left
\right \color \sin \substack \begin{align} \end{align} \begin{array} \end{array} \eqref"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n"]), max_size=12))
def test_any_input_gives_xml_or_a_problem(pieces):
    try:
        result = ElementTree.fromstring(convert("".join(pieces))).tag
    except InputError as error:
        result = error.problem.kind.code
    assert result == "math"
