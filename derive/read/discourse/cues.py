"""The one table of what words say about the formulas next to them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.read.discourse.sentences import MARK, Mention
from derive.read.meaning.context import Clause, Context, Range
from derive.read.meaning.functions import LOG_BASE
from derive.read.meaning.names import is_reference, read_name
from derive.read.meaning.trees import EMPTY, factors, inside, is_constant, items, name_node, product
from derive.read.meaning.usage import Usage
from derive.read.syntax import Node


def _table(**patterns: str) -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(rf"(?<![a-z-])(?:{pattern})(?![a-z])", re.IGNORECASE)
        for name, pattern in patterns.items()
    }


# What a symbol is.
KINDS = _table(
    real=r"reals?(?! random)|实数|веществен\w+",
    integer=r"integers?|natural numbers?|whole numbers?|整数|натуральн\w+|цел(?:ое|ые|ых)",
    positive=r"positive(?![ -](?:semi|def))|正数|положительн\w+",
    nonnegative=r"non-?negative|非负|неотрицательн\w+",
    probability=r"(?:a|the) (?:success )?(?:probability|chance)(?! (?:dis|den|mass|mea|vec|fun))",
    constant=r"constants?|scalars?|deterministic|常数|констант\w*",
    random=r"random(?: variables?)?|r\.v\.?s?|noise|随机变量|случайн\w+ величин\w*|шум",
    event=r"events?|事件",
    distribution=r"distributions?|densit(?:y|ies)|mass functions?|pmfs?|pdfs?|probability vectors?|分布",
    function=r"(?<!mass )(?<!density )(?<!distribution )functions?|weights?|baselines?|函数",
    vector=r"(?<!probability )vectors?|向量",
    matrix=r"matri(?:x|ces)|矩阵",
    symmetric=r"symmetric|covariance matrix|对称",
    definite=r"positive[ -](?:semi-?)?definite|正定",
    diagonal=r"diagonal(?! of| entr| elem)|对角",
    unit=r"unit(?:[ -](?:length|norm))?(?! var| int)|单位向量",
    fixed=r"(?:not|n't) (?:depend|involve|vary)\w*|free of|无关|не завис\w+",
    special=r"normali[sz]ed|ortho\w+|stationary|invariant|greedy|optimal|one-hot|binary|either"
    r"|sums? to|adds? up to|con(?:vex|cave)|monoton\w+|(?:in|de)creasing|sorted|idempotent"
    r"|disjoint|exclusive|partition(?! func)|even|odd|prime|periodic|linear|terminal|absorbing"
    r"|uniform(?:ly)?|fair|(?:min|max)imi[sz]ers?|solution|fixed point|eigen\w+|indicator|inverse"
    r"|uncorrelated|unbiased|standardi[sz]ed|bounded|Lipschitz|deterministic(?! func)|贪[心婪]|最[优佳]|正交|互斥",
    stochastic=r"(?:row-)?stochastic(?: \w+)? matrix|transition matrix|转移矩阵",
    logistic=r"logistic|sigmoid",
    independent=r"independent(?:ly)?|独立|независим\w+",
    iid=r"i\.?i\.?d\.?|identically distributed|same distribution|copies|samples|draws|独立同分布",
    dependent=r"(?:possibly |not in)?dependent(?! on)|correlated",
    centred=r"zero[ -]mean|mean zero|cent(?:red|ered)|零均值|нулев\w+ средн\w+",
    arbitrary=r"arbitrary|any|all|every|critic|table|estimates?|произвольн\w+",
)
# What the relation that follows is for.
ROLES = _table(
    solve=r"(?:to|equals?|be|is) zero|vanish(?:es)?(?= at|:|\s*$)|solv(?:e|ing) (?:the|this|that)|roots?"
    r"|at (?:the|a|its) (?:minim|maxim|optim|peak|stationary)\w*|critical points?|first-order cond\w+"
    r"|subject to|s\.t\.|constrain\w*|solves|(?:min|max)imi[sz]ing (?:with|over|gives|yields)"
    r"|令|解得|приравн\w+",
    assume=r"if|iff|assum\w+|suppos\w+|such that|provided|requir\w+|when(?:ever)?|condition"
    r"|called|said to be|we say|means that|want|impos\w+|假设|如果|若|当|если|предполож\w+",
    property=r"satisf\w+|obeys?|propert\w+|满足",
    define=r"defin\w+|let|writ(?:e|ten|ing)|denot\w+|put|set|where|call|introduc\w+|given by|take|use|定义|其中|记|пусть|положим|обознач\w+|определ\w+|где",
    update=r"updat\w+|overwrit\w+|assign\w*|更新",
    estimate=r"estimat\w+|approximat\w+|in practice|surrogate|unbiased sample|估计|近似",
    universal=r"(?:for )?(?:all|any|every|each)|in general|arbitrary|identity|always|任意|люб\w+|всех",
    exact=r"exact(?:ly)?",
    natural_log=r"natural (?:log\w*)|log\w* (?:are|is) natural|nats",
    binary_log=r"base[ -](?:2|two)|in bits",
)
_MOMENTS = _table(mean=r"(?:mean|expectation|expected value)", variance=r"variance|дисперси\w")
_RUN = re.compile(rf"{MARK.pattern}(?:\s*(?:,|and|, and|or|和|与|、)\s*{MARK.pattern})*")
_CHOICE = re.compile(rf"{MARK.pattern} (?:[a-z]+ ){{1,4}}{MARK.pattern} or {MARK.pattern}")
_NEGATION = re.compile(
    r"(?:\bnot|n't|\bnever|\bno longer|\bwithout)\W+(?:\w+\W+){0,2}$", re.IGNORECASE
)
_LINKING = re.compile(
    r"^\s*(?:-{2,}|[—–]|与)|^\W*(?:(?:to |may )?be|is|are|as|denotes?|an?|the|any|ha(?:s|ve)|was|were|for|that|which|是|为|имеет)(?![a-z])"
)
_APART = re.compile(
    r"\b(?:of|on|in|for|from|with|over|to|by|is|are|and|that|at|as|if|then|so|under)\b|[,;:(]"
)


def roles(words: str) -> set[str]:
    return {role for role, pattern in ROLES.items() if pattern.search(words)}


def _subject(text: str, cue: re.Match[str]) -> str:
    """The marks that a word describes: "integers n, m" or "n and m are integers"."""
    following = _RUN.search(text, cue.end())
    gap = text[cue.end() : following.start()] if following else ""
    if following and len(gap.split()) <= 3 and not _APART.search(gap):
        is_singular = re.search(r"\b(?:an?|one) (?:\w+ )?$", text[: cue.start()]) is not None
        return following[0].partition("\ue001")[0] + "\ue001" if is_singular else following[0]
    runs = list(_RUN.finditer(text, 0, cue.start()))
    if len(runs) > 1 and text[runs[-2].end() : runs[-1].start()].strip() in ("of", "of the"):
        # "the errors e of k models are ..."
        verb = re.search(r"\b(?:is|are)\b", text[runs[-1].end() : cue.start()])
        return runs[-2][0] if verb and verb.start() > 1 else runs[-1][0] if verb else ""
    for run in runs[-1:]:
        gap = text[run.end() : cue.start()]
        is_described = not gap.strip() or _LINKING.match(gap)
        if (
            is_described
            and len(gap.split()) <= 12
            and not re.search(r"\b(?:of|then)\b.*\bthe\b", gap)
        ):
            return "\ue000" + run[0].rpartition("\ue000")[2] if gap.startswith(" is ") else run[0]
    return ""


def _named(marks: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, Node]]:
    """The symbols that some formulas introduce, as in `x`, `a, b > 0` or `q(x)`."""
    for number in MARK.findall(marks):
        mention = mentions[int(number)]
        for chain in mention.formula.chains if mention.block.kind != "display" else ():
            is_range = all(sign.text in ("<", "<=", ">", ">=") for sign in chain.signs)
            for side in chain.sides if is_range else chain.sides[:1]:
                for item in items(inside(side)):
                    first, *rest = factors(item)
                    if is_reference(first) and all(part.text == "()" for part in rest):
                        yield read_name(first, usage).label, item


def describe(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """The context once a sentence's words have been taken in."""
    found = roles(text)
    if "natural_log" in found:
        context = replace(context, settled={**context.settled, LOG_BASE: "e"})
    if "binary_log" in found:
        context = replace(context, settled={}).with_kind(["log"], "binary")
    described = list(_described(text, mentions, usage))
    for kind, labels in described:
        if kind == "real" and labels:
            ranges = {label: r for label, r in context.ranges.items() if label not in labels}
            kinds = {label: k for label, k in context.kinds.items() if label not in labels}
            context = replace(context, ranges=ranges, kinds=kinds)
    for kind, labels in described:
        context = _with_kind(context, kind, labels)
    return _with_moments(text, mentions, _with_choices(text, mentions, context, usage), usage)


def _described(text: str, mentions: list[Mention], usage: Usage) -> Iterator[tuple[str, list[str]]]:
    for kind, pattern in KINDS.items():
        for cue in pattern.finditer(text):
            if kind != "fixed" and _NEGATION.search(text, max(0, cue.start() - 40), cue.start()):
                continue
            marks = _subject(text, cue)
            if kind == "fixed":
                marks = "".join(run[0] for run in [*_RUN.finditer(text, 0, cue.start())][-1:])
            if kind == "independent" and text.startswith(" of", cue.end()):
                following = _RUN.search(text, cue.end())
                others = [
                    label for label, _ in _named(following[0] if following else "", mentions, usage)
                ]
                for label, _ in _named(marks, mentions, usage):
                    yield from ((kind, [label, other]) for other in others)
                if marks and others:
                    continue
            labels = [label for label, _ in _named(marks, mentions, usage)]
            if not labels and kind in ("independent", "iid", "dependent", "centred"):
                labels = [
                    label for label, _ in _named(text, mentions, usage) if label in "XYZWxyzw"
                ]
                is_general = kind == "centred" or text.startswith(" of", cue.end())
                labels = labels or ["something"] * (not is_general)
            if kind == "logistic":
                labels = ["\\sigma"]
            yield kind, labels


def _with_kind(context: Context, kind: str, labels: list[str]) -> Context:
    if kind == "dependent":
        kept = (
            group
            for group in context.independent
            if labels != ["something"] and len(group & set(labels)) < min(2, len(labels))
        )
        return replace(context, independent=tuple(kept))
    if kind in ("independent", "iid"):
        context = replace(context, independent=(*context.independent[-20:], frozenset(labels)))
    return context.with_kind(labels, kind)


def _with_choices(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "y is either -1 or 1" lists the values of y."""
    for cue in _CHOICE.finditer(text):
        chains = [chain for at in cue.groups()[1:] for chain in mentions[int(at)].formula.chains]
        elements = tuple(chain.sides[0] for chain in chains)
        for label, _ in _named(cue[0][: cue.end(1) - cue.start() + 1], mentions, usage):
            if all(map(is_constant, elements)):
                kinds = {
                    **context.kinds,
                    label: context.kinds.get(label, frozenset()) - {"special"},
                }
                ranges = {**context.ranges, label: Range(elements=elements)}
                context = replace(context, kinds=kinds, ranges=ranges)
    return context


def _with_moments(text: str, mentions: list[Mention], context: Context, usage: Usage) -> Context:
    """ "X has mean μ and variance σ²" says what μ and σ are."""
    for moment, pattern in _MOMENTS.items():
        for cue in pattern.finditer(text):
            mark = MARK.match(text, cue.end() + 1)
            earlier = [
                node
                for label, node in _named(text[: cue.start()], mentions, usage)
                if context.is_a(label, "random", "iid", "independent") or label in "XYZ"
            ]
            chains = mentions[int(mark[1])].formula.chains if mark else ()
            if not earlier or not chains or not is_reference(chains[0].sides[0]):
                continue
            name = read_name(chains[0].sides[0], usage)
            operator = name_node("\\mathbb{E}") if moment == "mean" else Node("word", "Var")
            body = product(
                [
                    operator,
                    Node(
                        "group",
                        "[]",
                        (earlier[-1 if text[: cue.start()].rstrip().endswith("has") else 0],),
                    ),
                ]
            )
            if name.power is not None:
                body = Node("root", "", (body, EMPTY))
            clause = Clause(replace(name, power=None), body, context.section)
            context = context.with_clauses(name.label, [clause])
            if earlier_indexed := [node for node in earlier if read_name(node, usage).indices]:
                context = context.with_kind(
                    [read_name(earlier_indexed[-1], usage).label], "identical"
                )
    return context
