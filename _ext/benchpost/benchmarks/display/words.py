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
    "interval": (
        "± is the 95% confidence interval over {} runs.",
        "± 为 {} 次运行的 95% 置信区间。",
        "± は {} 回の実行の 95% 信頼区間。",
    ),
    "median interval": (
        "± reaches the farther end of the median’s 95% confidence interval over {} runs.",
        "± 为中位数到其 95% 置信区间较远一端的距离（{} 次运行）。",
        "± は中央値から 95% 信頼区間の遠い方の端までの距離（{} 回の実行）。",
    ),
    "medians": (
        "Medians are of {} runs.",
        "中位数取自 {} 次运行。",
        "中央値は {} 回の実行による。",
    ),
    "too few for interval": (
        "A median of fewer than 6 runs has no confidence interval.",
        "运行少于 6 次时，中位数没有置信区间。",
        "実行が 6 回未満の中央値には信頼区間がない。",
    ),
    "rank noise": (
        "† Within the noise: the Mann–Whitney test finds no difference from the baseline "
        "(p ≥ 0.05).",
        "† 在噪声范围内：Mann–Whitney 检验未发现与基准有差异（p ≥ 0.05）。",
        "† ノイズの範囲内：Mann–Whitney 検定で基準との差は認められない（p ≥ 0.05）。",
    ),
    "too few for ranks": (
        "It takes 4 runs on each side to find one.",
        "双方各需 4 次运行才能发现差异。",
        "差の検出には双方に 4 回の実行が必要。",
    ),
    "previous": ("Baseline: the row above.", "基准：上一行。", "基準：直前の行。"),
    "previous in group": (
        "Baseline: the row before, in each group.",
        "各组基准：前一行。",
        "各グループの基準：直前の行。",
    ),
    "inline": ("In brackets: {}.", "括号内：{}。", "括弧内：{}。"),
    "summary mean": ("Mean", "平均值", "平均"),
    "summary median": ("Median", "中位数", "中央値"),
    "summary geomean": ("Geomean", "几何平均值", "幾何平均"),
    "summary min": ("Minimum", "最小值", "最小"),
    "summary max": ("Maximum", "最大值", "最大"),
    "summary sum": ("Total", "合计", "合計"),
    "summary range": ("Range", "范围", "範囲"),
    "range": ("{} to {}", "{} 至 {}", "{}〜{}"),
    "said lower": ("{} lower", "低 {}", "{} 低い"),
    "said higher": ("{} higher", "高 {}", "{} 高い"),
    "said faster": ("{} faster", "快 {}", "{} 速い"),
    "said slower": ("{} slower", "慢 {}", "{} 遅い"),
    "said better": ("{} better", "好 {}", "{} 良い"),
    "said worse": ("{} worse", "差 {}", "{} 悪い"),
    "said as high": ("{} as high", "为基准的 {}", "基準の {}"),
    "said as fast": ("{} as fast", "速度为基准的 {}", "基準の {} の速さ"),
    "said as good": ("{} as good", "达到基准的 {}", "基準の {} の水準"),
    "said same": ("the same", "相同", "同じ"),
    "said noise": ("not measurably different", "无显著差异", "有意な差がない"),
    "about value": ("{} ({})", "{}（{}）", "{}（{}）"),
    "about cell": ("{}: {}.", "{}：{}。", "{}：{}。"),
    "about all": ("{}, in all rows.", "{}，所有行。", "{}、すべての行。"),
    "about summary": ("{}.", "{}。", "{}。"),
    "about comparison": ("{}: {} against {}.", "{}：{} 对比 {}。", "{}：{} 対 {}。"),
    "partial": (
        "‡ Leaves out runs or cells that have no result.",
        "‡ 不含没有结果的运行或单元格。",
        "‡ 結果のない実行やセルを除く。",
    ),
    "download": ("Download CSV", "下载 CSV", "CSV をダウンロード"),
    "bar": ("Bar chart of {}.", "{}的条形图。", "{}の棒グラフ。"),
    "line": ("Line chart of {}.", "{}的折线图。", "{}の折れ線グラフ。"),
    "column": ("Column chart of {}.", "{}的柱状图。", "{}の縦棒グラフ。"),
    "scatter": ("Scatter plot of {}.", "{}的散点图。", "{}の散布図。"),
    "heatmap": ("Heatmap of {}.", "{}的热力图。", "{}のヒートマップ。"),
    "box": ("Box plot of {}.", "{}的箱线图。", "{}の箱ひげ図。"),
    "over": ("{} over {}", "{0}随{1}变化", "{1}に対する{0}"),
    "by": ("{} by {}", "各{1}的{0}", "{1}別の{0}"),
    "highest": ("Highest: {}.", "最高：{}。", "最大：{}。"),
    "lowest": ("Lowest: {}.", "最低：{}。", "最小：{}。"),
    "highest mean": ("Highest on average: {}.", "总体最高：{}。", "全体として最大：{}。"),
    "lowest mean": ("Lowest on average: {}.", "总体最低：{}。", "全体として最小：{}。"),
    "trend": ("from {} at {} to {} at {}", "从 {}（{}）到 {}（{}）", "{}（{}）から {}（{}）へ"),
    "peak": (", with a peak of {} at {}", "，峰值 {}（{}）", "、最大は {}（{}）"),
    "trough": (", with a low of {} at {}", "，谷值 {}（{}）", "、最小は {}（{}）"),
    "stop": (".", "。", "。"),
    "more": ("and {} more", "另有 {} 项", "ほか {} 件"),
    "frontier": ("Pareto frontier", "帕累托前沿", "パレートフロンティア"),
    "on frontier": ("On the frontier: {}.", "位于前沿：{}。", "フロンティア上：{}。"),
    "lower on axis": ("lower is better", "越低越好", "低いほど良い"),
    "higher on axis": ("higher is better", "越高越好", "高いほど良い"),
    "labelled": ("Point labels: {}", "点的标签：{}", "点のラベル：{}"),
    "undrawn": ("No result for {}", "无结果：{}", "結果なし：{}"),
    "quartiles": (
        "median {}, quartiles {} and {}, {} runs",
        "中位数 {}，四分位数 {} 和 {}，{} 次运行",
        "中央値 {}、四分位数 {} と {}、{} 回の実行",
    ),
    "each run": ("Each run", "每次运行", "各実行"),
    "boxes": (
        "Each box spans the middle half of the runs, and is divided at the median. Whiskers reach "
        "the last run within 1.5 times its length.",
        "箱体涵盖居中的一半运行结果，其中的线为中位数。须线延伸至箱长 1.5 倍以内最远的结果。",
        "箱は実行結果の中央の半分、中の線は中央値。ひげは箱の長さの 1.5 倍以内で最も遠い値まで。",
    ),
    "whiskers": (
        "Error bars and bands show the spread.",
        "误差线和色带表示离散程度。",
        "エラーバーと帯はばらつきを示す。",
    ),
    "data": ("Table of the data", "数据表", "データの表"),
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
