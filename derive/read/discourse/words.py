"""The one table of words that count as hints, in English, Chinese and Russian."""

import re


def _table(**patterns: str) -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(rf"(?<![a-zа-я-])(?:{pattern})(?![a-zа-я])", re.IGNORECASE)
        for name, pattern in patterns.items()
    }


# What a symbol is.
KINDS = _table(
    real=r"reals?(?! random| matri| vec)|实数|веществен\w+",
    integer=r"integers?|natural numbers?|whole numbers?|整数|натуральн\w+|цел(?:ое|ые|ых)",
    positive=r"positive(?![ -](?:semi|def))|正[实整]?数|为正(?!则)|положительн\w+",
    negative=r"negative(?! (?:log|of|grad))|负[实整]?数|为负",
    nonnegative=r"non-?negative|非负|неотрицательн\w+",
    probability=r"(?:a|the) (?:success )?(?:probability|chance)(?! (?:dis|den|mass|mea|vec|fun))",
    constant=r"constants?|fixed numbers?|scalars?|deterministic|常数|констант\w*",
    random=r"random(?: variables?)?|r\.v\.?s?|noise|随机变量|случайн\w+ величин\w*|шум",
    event=r"events?|事件|событи\w+",
    distribution=r"distributions?|densit(?:y|ies)|mass functions?|p\.?[md]\.?fs?"
    r"|probability vectors?|(?:sums?|adds? up) to (?:one|1)|分布|распределени\w+",
    start=r"(?:start(?:ing)?|initial)(?:[ -]state)? distribution|初始状态\w*分布",
    function=r"(?<!mass )(?<!density )(?<!distribution )functions?|weights?|baselines?"
    r"|函数|функци\w+",
    vector=r"(?<!probability )vectors?|向量|вектор\w*",
    matrix=r"matri(?:x|ces)|矩阵|матриц\w*",
    symmetric=r"(?<!skew.)(?<!anti.)symmetric|covariance matrix|(?<!反)对称|симметричн\w+",
    definite=r"positive[ -](?:semi-?)?definite|正定",
    diagonal=r"diagonal(?! of| entr| elem)|对角",
    unit=r"unit(?:[ -](?:length|norm))?(?! var| int)|单位向量",
    stochastic=r"(?:row-)?stochastic(?: \w+)? matrix|transition matrix|转移矩阵|随机矩阵",
    logistic=r"logistic|sigmoid|сигмоид\w*",
    independent=r"independent(?:ly)?|独立|независим\w+",
    pairwise=r"pairwise|两两|попарно",
    iid=r"i\.?i\.?d\.?|identically distributed|same distribution|copies|samples|draws|独立同分布",
    dependent=r"(?:possibly |not in)?dependent(?! on)|correlated",
    fixed=r"(?:\w*not|\w+n't) (?:depend|involve|vary)\w*|free of|无关|не завис\w+",
    centred=r"zero[ -]mean|mean zero|(?:mean |均值为 ?)0(?![.,]\d)|cent(?:red|ered)"
    r"|零均值|нулев\w+ средн\w+",
    universal=r"arbitrary|any",
    arbitrary=r"arbitrary|any|all|every|critic|table|estimates?|произвольн\w+",
    # Properties that no reading models: first of anything, then of functions and distributions.
    particular=r"(?<=for )(?:large|small)(?= \ue000)"
    r"|optimal|binary|either|even|odd|prime|(?:min|max)imi[sz]ers?|solution|indicator"
    r"|fixed point|eigen\w+|sum to zero|最[优佳]|same sign|(?<=\ue001 )sum to (?:one|1)"
    r"|(?<=\ue001 )(?:never )?exceeds?|(?<=\ue001 is )the same as(?= \ue000)"
    r"|(?:complement|inverse|subset|multiple|copy)(?= of (?:\w+ ){0,2}\ue000)",
    special=r"normali[sz]ed|ortho\w+|(?:stationary|invariant)(?! (?:\w+ )?polic)|greedy|one-hot"
    r"|con(?:vex|cave)|monoton\w+|(?:in|de)creasing|sorted|idempotent|disjoint|exclusive"
    r"|partition(?! func)|periodic|linear|terminal|absorbing|uniform(?:ly)?|fair|uncorrelated"
    r"|(?<!standard )(?:normal(?:ly)?|Gaussian)|binomial|geometric|Bernoulli|Poisson|exponential"
    r"|正态|高斯|with (?:equal )?probabilit\w+|equally likely"
    r"|(?:same|common|equal) (?:means?|variances?)|服从|unit variances?|variance (?:one|1)"
    r"|方差为 ?1|unbiased|standardi[sz]ed|Lipschitz"
    r"|incompatible|cannot both|contained in|(?<=\ue001 )implies(?= \ue000)|determined by"
    r"|Rademacher|random sign|(?<=\ue001 )counts|waiting time|only takes?|takes? only"
    r"|Markov chain(?=\W*$)"
    r"|rotation|projection|permutation|reflection|triangular|(?:skew|anti).?symmetric|commut\w+"
    r"|perpendicular|parallel|symmetric (?:about|around|kernel|function|distribution|random)"
    r"|deterministic(?! func)|贪[心婪]|正交|互斥|平稳",
)
# What the relation that follows is for.
ROLES = _table(
    solve=r"(?:deriv|gradient|slope|score|set|equat|put|mak|must)\w*.{0,90}?"
    r"(?:to|equals?|be|is) zero|vanish(?:es)?(?= at|:|\s*$)|solv(?:e|es|ing)(?! for)"
    r"|by setting(?=\s*$)|roots? (?:of|are|is)|solutions? (?:of|to)"
    r"|at (?:the|a|its) (?:minim|maxim|optim|peak|stationary)\w*|critical points?"
    r"|cho[os]\w+.{0,30}? so that|first[ -]order cond\w+|subject to|s\.t\.|constrain\w*"
    r"|(?:min|max)imi[sz]ing (?:with|over|gives|yields)|(?<!均值)(?:等于|为) ?[0零]|解得"
    r"|приравн\w+",
    assume=r"if|iff|assum\w+|suppos\w+|such that|provided|requir\w+|when(?:ever)?|condition"
    r"|(?:where|at which)(?=\s*$)|called|said to be|we say|means that|want|impos\w+|假设|如果|若"
    r"|当|если|предполож\w+",
    property=r"satisf\w+|obeys?|propert\w+|满足",
    define=r"defin\w+|let|writ(?:e|ten|ing)|denot\w+|put|set|where|call|introduc\w+|given by"
    r"|take|use|定义|其中|[记令设]|пусть|положим|обознач\w+|определ\w+|где",
    estimate=r"estimat\w+|approximat\w+|in practice|surrogate|unbiased sample|估计|近似",
    universal=r"(?:for )?(?:all|any|every|each)|in general|arbitrary|identity|always|real line"
    r"|任意|люб\w+|всех",
    update=r"assign\w*|updat\w+|overwrit\w+|repeat\w*|iterat\w+|in place|loop|更新|迭代|обновл\w+",
    exact=r"exact(?:ly)?",
    natural_log=r"natural (?:log\w*)|log\w* (?:are|is) natural|nats",
    binary_log=r"base[ -](?:2|two)|in bits",
)
COMPARISONS = _table(
    above=r"(?:greater|larger|bigger|more) than|above",
    least=r"at least|no (?:less|smaller) than|(?:greater|larger) than or equal to",
    below=r"(?:less|smaller) than|below",
    most=r"at most|no (?:more|greater|larger) than|(?:less|smaller) than or equal to",
)
COUNTED = "features|classes|samples|dimensions|actions|states|arms|trials"
# Quantities whose name implies their range.
QUANTITIES = _table(
    positive=r"temperatures?|learning rates?|step[ -]?sizes?|bandwidth",
    nonnegative=r"standard deviations?|variances?|radi(?:us|i)|lengths?|weight decay"
    r"|regulari[sz]ation(?: strength| weight)?",
    fraction=r"discount(?: rate)?|dropout rate",
    probability=r"(?:mixing|mixture|interpolation) (?:weight|coefficient)|probabilit(?:y|ies)"
    r"|chance",
    count=rf"(?:batch|sample|group|vocabulary) size|horizon|number of (?:{COUNTED})",
)
MOMENTS = _table(
    E=r"means?|expectation|expected value|均值为?|期望为?",
    Var=r"variances?|方差为?|дисперси\w",
    SD=r"standard deviations?|标准差为?",
)
# Distributions whose parameters are the next formula.
LAWS = re.compile(
    r"standard (?:normal|Gaussian)"
    r"|\b(?:Bernoulli|Poisson|exponential|geometric|binomial)"
    r"(?=[a-z ]* (?:parameter|rate|probabilit|mean)\w* \ue000| ?\( ?\ue000)"
    r"|\b(?:[Bb]inomial|Poisson|Bernoulli|exponential|normal|Gaussian|[Bb]eta|geometric)"
    r"(?= ?\(? ?\ue000\d+\ue001\)? (?:dist|rand|dens))"
    r"|uniform(?=(?:ly)?(?: distribut\w+| random variable)? (?:on|over|in) \ue000)"
)
# How a description starts after its symbol, and what sets a word apart from the next symbol.
LINKING = re.compile(
    r"^\s*(?:-{2,}|[—–]|[\u4e00-\u9fff])"
    r"|^\W*(?:(?:to |may )?be|is|are|as|denotes?|stands? for|an?|the|any"
    r"|ha(?:s|ve)|was|were|for|that|which|имеет)(?![a-z])"
)
APART = re.compile(
    r"\b(?:of|on|in|for|from|with|over|to|by|is|are|and|that|at|as|if|then|so|under|от|и)\b"
    r"|[,;:(，；：（]"
)
CLAUSE = re.compile(
    r"[;:]|, (?![\ue000]|and \ue000)|\b(?:let|where|with|that|if)\b|\b(?:is|are|be)\b(?! $)",
    re.IGNORECASE,
)
REWARDS = re.compile(r"\brewards?\b(?:\W+\w+){0,4}\W*$", re.IGNORECASE)
QUALIFIES = re.compile(
    r"\b(?:where|with|for|if|when(?:ever)?|given|provided|here|где|при)\b|其中|式中", re.IGNORECASE
)
CONTRASTS = re.compile(r"\b(?:and|while|whereas|but),? (?:for|if|when|with)\b")
CONCLUDES = re.compile(
    r"\b(?:then|so|thus|hence|therefore|gives?|get|have|obtain|yields?|follows|becomes|reduces|то|тогда)\b|则|那么",
    re.IGNORECASE,
)


def roles_of(words: str) -> set[str]:
    return {role for role, pattern in ROLES.items() if pattern.search(words)}
