"""The plain phrases, in English and Chinese, that say what a formula is for and what its symbols are."""

from __future__ import annotations

import re
from collections.abc import Iterator

FORMULA = "□"  # stands for a formula in the text of a sentence


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!s\.t)(?<!\.r\.t)(?<!\b[Ee]q)(?<!i\.d)[.?!](?=\s|$)|[。？！]")
CONNECTIVE = re.compile(
    r"[\s,;.]*(\(|\[|（|(if|for|where|when|with|and|or|so|since|because|by|as|at|then|thus|hence|from|using|"
    r"otherwise|else|s\.\s?t|subject|such|i\.e)\b|[\u4e00-\u9fff])",
    re.I,
)
OPERATION = re.compile(r"plus|minus|times|(?:divided|multiplied) by|squared|cubed|modulo|[加减]上?|减去|[乘除]以")
CHINESE_SUBJECT = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?=[为是][^\W\d_]{0,6}[阵量数])")
SAYS_TRANSPOSE = re.compile(r"prime[^.]{0,60}transpos|transpos[^.]{0,60}prime|撇[^。]{0,20}转置", re.I)
CASE_WORDS = ("if", "for", "when", "若", "当", "如果")
LAST_CASE_WORDS = ("otherwise", "else", "其他", "否则")
CONTINUES_SENTENCE = re.compile(r"\s*([a-z]|其中|$)")
QUALIFIES = re.compile(
    r"^[\s,，(（]*(for|if|when|whenever|with|provided|given|assuming|since|because|as long as|using|对于|当)(?![a-z])"
    r"|^[\s,，.。(（]*([Ww]here\b|Here\b|其中|这里|式中)"
)
ASSUMES = _any(
    r"(\b(let|assum\w+|suppos\w+|given|if|when|whenever|where|with|for|provided|such that|subject to|s\.\s?t\.?|"
    r"satisf\w+|obeys?|constraints?|conditions?|fix|take|requir\w+|so that|recall|has|have the property)\b"
    r"|设|假定|若|如果|当|其中|满足|使得|约束|已知|对于)"
    r"(?:(?!then|get|obtain|gives|we have|is\b|则|得)[^,，.;:□]){0,40}[:：]?\s*$"
)
ENDS_CLAUSE = re.compile(r"\b(then|so|we|get)\b|[.;。]|and (if|for)")
PLURAL_VERB = _any(r"\s*(are|be|均|都)")
BEFORE_SIZE = _any(r"\s*(is|be|are|has|为|是)[\w\s,-]{0,40}")
AFTER_SIZE = _any(r"[\w\s-]{2,40}")
AND = _any(r"[ ,，]*(and|且)?[ ,，]*")
JOINS = _any(r"^[\s,，、]*(and|且|并且|和)?\s*$")
_A_QUANTITY = (  # what is wanted is to be computed, and not to be made true
    r" (to (compute|calculate|evaluate|expand|differentiate|simplify)"
    r"|the (log|gradient|derivative|ratio|integral|sum|variance|expectation)s?)\b(?![^□]*\b(to|be|equal\w*)\b)"
)
SOLVES = _any(
    r"\b(solv\w+|solutions?|roots?|set(ting)?|equat(e|es|ing)|iff|only if|only when|conditions?|requir\w+|must|"
    rf"(want|need|seek)(?!{_A_QUANTITY})|choose|constraints?|eigen\w+|fixed.point|stationar\w+|equilibrium|whether|"
    r"unless|called|said to be|contradiction)\b|求解|解得|方程|令|条件(?!概率|分布|期望|熵)|当且仅当|约束|要求"
)
DEFINES = _any(
    r"\b(defin\w+|let|denot\w+|consider|example|suppose|instead|new|now|another|use|choose)\b|定义|记|令|设|例"
)
REWRITES = _any(
    r"\b(rewrit\w+|written|expand\w*|simplif\w+|equivalently|multipl\w+ out|rearrang\w+|collect\w*|identity)\b"
    r"|展开|化简|写成|写为|改写|整理"
)
_OF_A_CLASSIFIER = r"\w*\b(?![ -](class|label|predict|positive|negative))"
LEANS = _any(
    r"\b(ignor\w+|drop(?!out)\w*|omit\w*|neglect\w*|discard\w*|absorb\w*|up to|proportional|"
    rf"(wrong|incorrect|false){_OF_A_CLASSIFIER}|mistake\w*|erroneous\w*|fallac\w+|not true|not hold|tempt\w+|"
    r"mod(ulo)?|abuse)\b|忽略|略去|去掉|省略|舍去|(?<!分类)错误(?!率|分类)|不成立"
)
APPROXIMATES = _any(
    r"\b(approximat\w+|roughly|first.order(?! (condition|deriv|partial))|taylor)\b|近似|泰勒|(?<!线性)无关"
)
CONSTANT = _any(r"\bconst|常数")
ONE_CASE = _any(r"^[\s,]*(\([^()]*\)\s*)?(if|when|otherwise)\b")
OPENS_CASE = _any(r"(\b(if|when|for|at|case)|当|若|如果)\s*$")
CLOSES_CASE = _any(r"\s*时")
OTHER_CASE = _any(r"\b(otherwise|else)[\s,]*$|否则[，,]?$")
NEGATED = _any(r"\b(not|non|no|neither|nor|never|without)\b|n't|[不非未]")

# What an adjective or a noun says of the symbol beside it.
QUALITIES = {
    quality: _any(pattern)
    for quality, pattern in {
        "row": r"\brow vectors?\b|行向量",
        "vector": r"(?<!row )\bvectors?\b|(?<!行)向量",
        "matrix": r"\bmatri(x|ces)\b|矩阵|[方称]阵",
        "square": r"\bsquare(?= \w* ?matri|\W*$)|方阵",
        "scalar": r"\b(scalars?|numbers?(?! of)|reals?(?=\W*$))\b|标量|实数",
        "integer": r"\b(integers?|natural numbers?|whole numbers?)\b|整数|自然数",
        "special_integer": r"\b(primes?|coprime|divisible|(even|odd)(?= number| integer|\W*$))\b|[质素奇偶]数",
        "random": r"\brandom (variables?|vectors?)\b|随机变量",
        "positive": r"\bpositive\b(?![ -](semi|def|class|exampl|label))|正数|正实数|正整数|为正(?![定交])",
        "nonnegative": r"\bnon-?negative\b(?! def)|非负",
        "nonzero": r"\bnon-?zero\b|非零",
        "unit": r"\bunit[ -](vectors?|length|norm)\b|单位向量",
        "symmetric": r"(?<![-a-z])symmetric\b|\bcovariance matrix|(?<!反)对称|协方差矩阵",
        "invertible": r"\b(invertible|non-?singular)\b|可逆|非奇异",
        "orthogonal": r"\bortho(gonal|normal)\b(?! (to|columns|vectors|basis|proj))|正交矩?阵",
        "orthonormal_columns": r"\borthonormal columns\b",
        "positive_definite": r"\bpositive[ -]definite\b|(?<!半)正定",
        "positive_semidefinite": r"\bpositive[ -]semi-?definite\b|半正定",
        "full_column_rank": r"\bfull column rank\b|列满秩",
        "diagonal": r"\bdiagonal(?= matri|\W*$)|对角矩?阵",
        "binary": r"\bbinary (labels?|variables?|targets?)\b",
    }.items()
}
_LINKING = "of|by|to|on|in|for|with|at|from|and|or|is|are|be|then|that|if|where|when|times|as"
_BREAK = rf"[.,;:()，。；：、（）\n□]|\b(?:{_LINKING})\b"
_BEFORE = _any(rf"(?:(?!{_BREAK}|的).){{0,50}}$")
_AFTER = _any(
    r"^\s*(?:is|are|be|has|have|均?为|都?是|表示|"
    r"(?=可逆|正定|对称|半正定|an? |(?:invertible|symmetric|positive|non-?singular|real)\b(?! [a-z]+s\b)))"
    r"((?:(?![.;，。；)）□]|\b(?:of|whose|that|which|then|so|if|for|to|in|we|the\s+\w+\s+is)\b)[\s\S]){0,70})"
)
_NOT_NEGATIONS = _any(r"non-?(negative|zero|singular|empty)|非负|非零|非奇异")


def qualities(before: str, after: str) -> Iterator[str]:
    """What is said of a symbol by the words just before it, or by an "is…" just after it."""
    predicate = _AFTER.match(after)
    attribute = _BEFORE.search(re.sub(r"\s+", " ", before[-60:]))
    for words in (attribute[0] if attribute else "", predicate[1] if predicate else ""):
        words = re.sub(r"[*_]", "", re.sub(r"\s+", " ", words))
        denial = NEGATED.search(_NOT_NEGATIONS.sub(lambda match: "x" * len(match[0]), words))
        for quality, pattern in QUALITIES.items():
            found = pattern.search(words)
            if found and (not denial or found.start() < denial.start() or quality in ("matrix", "vector")):
                yield quality


def affirms(pattern: re.Pattern[str], text: str) -> bool:
    """Whether the text uses the words anywhere without a "not" just before them."""
    return any(not NEGATED.search(text, max(found.start() - 30, 0), found.start()) for found in pattern.finditer(text))


TOPICS = {
    "matrices": _any(r"\bmatri(x|ces)\b|矩阵"),
    "symmetry": _any(r"\bsymmetr|covariance|hessian|precision matrix|definite|对称|协方差|正定"),
    "orthogonality": _any(
        r"\bortho|\bunit (vector|length|norm)|eigenvector|rotation|idempotent|projection|正交|单位向量"
    ),
    "labels": _any(r"\b(binary|one.hot|indicators?|bernoulli|dummy)\b|二分类|二值|独热"),
    "centring": _any(r"\b(cent(e?red|ring)|zero.mean|mean (of )?zero|residuals?|lagrang\w+|kkt)\b|中心化|拉格朗日"),
    "independence": _any(r"independen|uncorrelated|\bi\.?i\.?d\b|unbiased|noise|zero.mean|独立|不相关|噪声"),
    "rows": _any(r"\b(has|have|with|whose|its|each|as)( \w+)? rows?\b(?! vector)|\bth row\b|每一?行"),
    "columns": _any(r"\b(has|have|with|whose|its|each|as)( \w+)? columns?\b(?! (vector|rank))|\bth column\b|每一?列"),
    "whole division": _any(r"\b(integer|floor|truncating) division|\bround\w* down|整除|取整"),
    "sigmoid": _any(r"sigmoid|logistic"),
}
