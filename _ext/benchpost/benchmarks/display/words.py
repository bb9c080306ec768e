"""What captions and notes say, in the language of the page."""

from __future__ import annotations

import re

_PHRASES = {
    "lower": ("Lower is better.", "越低越好。", "低いほど良い。"),
    "higher": ("Higher is better.", "越高越好。", "高いほど良い。"),
    "arrows": (
        "↑ higher is better, ↓ lower is better.",
        "↑ 越高越好，↓ 越低越好。",
        "↑ は高いほど、↓ は低いほど良い。",
    ),
    "baseline": ("Baseline: {}.", "基准：{}。", "基準：{}。"),
    "baselines": ("Baseline: {}, in each group.", "各组基准：{}。", "各グループの基準：{}。"),
    "best": ("The best value is highlighted.", "最佳值已突出显示。", "最良値を強調表示。"),
    "best across": (
        "The best value in each row is highlighted.",
        "每行的最佳值已突出显示。",
        "各行の最良値を強調表示。",
    ),
    "spread": (
        "± is one standard deviation over {} runs.",
        "± 为 {} 次运行的标准差。",
        "± は {} 回の実行の標準偏差。",
    ),
    "noise": (
        "† Within the noise: Welch’s t-test finds no difference from the baseline (p ≥ 0.05).",
        "† 在噪声范围内：Welch t 检验未发现与基准有差异（p ≥ 0.05）。",
        "† ノイズの範囲内：Welch の t 検定で基準との差は認められない（p ≥ 0.05）。",
    ),
    "partial": (
        "‡ Leaves out runs or columns that have no result.",
        "‡ 不含没有结果的运行或列。",
        "‡ 結果のない実行や列を除く。",
    ),
    "download": ("Download CSV", "下载 CSV", "CSV をダウンロード"),
    "bar": ("Bar chart of {}.", "{}的条形图。", "{}の棒グラフ。"),
    "line": ("Line chart of {}.", "{}的折线图。", "{}の折れ線グラフ。"),
    "more": ("The table has all values.", "全部数值见表。", "すべての値は表を参照。"),
    "log": ("log scale", "对数刻度", "対数目盛"),
    "model": ("Model", "模型", "モデル"),
    "hardware": ("Hardware", "硬件", "ハードウェア"),
    "software": ("Software", "软件", "ソフトウェア"),
    "commit": ("Commit", "提交", "コミット"),
    "command": ("Command", "命令", "コマンド"),
    "date": ("Date", "日期", "日付"),
    "source": ("Source", "来源", "出典"),
}
_LANGUAGES = {"zh": 1, "ja": 2}


def words_for(language: str) -> dict[str, str]:
    """The phrases in Chinese or Japanese, and for any other language in English."""
    index = _LANGUAGES.get(re.split(r"[-_]", language.lower())[0], 0)
    return {key: phrases[index] for key, phrases in _PHRASES.items()}
