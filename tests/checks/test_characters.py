import pytest

from benchpost.checks.rules.invisible import hidden_in_code, hidden_in_prose


@pytest.mark.parametrize(
    "character", "\u200b\u200c\u200d\u200e\u202e\u2066\ufeff\xad\xa0\ufe0f\x1b\u3164\U000e0041"
)
def test_an_invisible_character_in_code_is_found(character):
    assert hidden_in_code(f"pip{character}install") == [character]


@pytest.mark.parametrize(
    "line",
    [
        "print('👩\u200d💻 🏳\ufe0f\u200d🌈 👍🏽 ⚠\ufe0f 1\ufe0f\u20e3')",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "word = 'می\u200cخواهم'",
        "word = 'क्\u200dष'",
        "# שלום\u200f!",
        "│\xa0\xa0 └── file",
        "a\tb 全角\u3000空白",
    ],
)
def test_what_a_script_or_emoji_needs_passes(line):
    assert hidden_in_code(line) == []


def test_an_override_in_code_is_found_beside_right_to_left_text_too():
    assert hidden_in_code("# שלום \u202e rm") == ["\u202e"]


def test_prose_may_be_reordered_only_if_it_runs_right_to_left():
    assert hidden_in_prose("גרסה \u2066v1.2\u2069 יצאה") == []
    assert hidden_in_prose("open \u202egpj.exe") == ["\u202e"]
