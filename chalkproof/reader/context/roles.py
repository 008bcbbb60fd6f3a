"""Decides what each relation is for: a definition, a declaration, an assumption, an update, or a step to check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..syntax.chains import EQUALS, ORDERINGS, Chain, Link, head_of, letters_of
from ..syntax.nodes import DOTS, Key, Node, bracket, equation, is_round, run
from ..syntax.usage import expectation, usage, usage_of
from ..text import phrases
from ..text.vocabulary import CONSTANTS, FUNCTIONS, PROBABILITIES
from .declarations import Declarer
from .knowledge import Knowledge, Meaning, Saying

SHORT = 6  # tokens: an assumption sets something equal to 0, 1, I, λv or the like


def study(chains: Sequence[Chain]) -> tuple[Knowledge, list[Link]]:
    """What the document says of its symbols, and the links that claim something."""
    knowledge = Knowledge()
    for section, group in groupby(chains, key=lambda chain: chain.place.section):
        members = list(group)
        knowledge.usage[section] = usage_of(node for chain in members for node in chain.nodes)
        prose = " ".join(chain.lead for chain in members) + members[-1].trail
        knowledge.topics[section] = {topic for topic, words in phrases.TOPICS.items() if phrases.affirms(words, prose)}
    links: list[Link] = []
    is_assumed = False
    for chain, position in _positions(chains):
        is_listed = phrases.JOINS.match(chain.lead) and (chain.is_aside or chain.lead.strip(" \n,，、"))
        is_assumed = bool(
            (is_assumed and is_listed) or chain.formula.pinned or phrases.ASSUMES.search(chain.lead[-80:])
        )
        declarer = Declarer(knowledge, chains, chain, position)
        declarer.read_words()
        if chain.relations and not declarer.read_relations(is_assumed):
            sorter = _Sorter(declarer, is_assumed)
            steps = [link for number in range(len(chain.relations)) if sorter.is_step(link := Link(chain, number))]
            links += [] if chain.formula.pinned else steps
    return knowledge, links


def _positions(chains: Sequence[Chain]) -> Iterator[tuple[Chain, float]]:
    """Each chain, and from where it holds: a clause such as "where…" does from before the formula it qualifies."""
    anchor: Chain | None = None
    qualifies = False
    for chain in chains:
        goes_on = qualifies and not chain.formula.span.display and not phrases.ENDS_CLAUSE.search(chain.lead)
        is_condition = len(chain.sides[-1].tokens) <= SHORT or any(sign.text != "=" for sign in chain.relations[:1])
        qualifies = bool(
            anchor and (goes_on or (chain.is_aside and is_condition) or phrases.QUALIFIES.match(chain.lead))
        )
        if anchor and qualifies:
            yield chain, anchor.place.position - 0.5
            continue
        if not (anchor and anchor.formula is chain.formula):
            anchor = chain if chain.relations else None
        yield chain, chain.place.position


class _Sorter:
    """For the links of one chain."""

    def __init__(self, declarer: Declarer, is_assumed: bool) -> None:
        self.declarer, self.is_assumed = declarer, is_assumed
        self.knowledge, self.chain, self.position = declarer.knowledge, declarer.chain, declarer.position

    def meaning(self, use: Node) -> Meaning | None:
        return self.knowledge.meaning(use, self.chain)

    def is_step(self, link: Link) -> bool:
        """Whether the link claims something. If it defines or assumes, that is taken in."""
        left, right = link.nodes
        if not all(side.tokens for side in link.sides) and not self.chain.formula.span.display:
            return False  # the prose is the other side
        if link.relation == "to" and self.chain.lead == ":":
            self.introduce()
        if link.relation not in EQUALS:
            return link.relation in (*ORDERINGS, "approx")
        if link.relation != "=:" and (head := head_of(left)) and not self.is_value(link, head[0]):
            known = self.meaning(head[0])
            if known and known.parameters and head[0].text.endswith("'"):
                return True
            self.define(link, *head)
            return link.relation == "=" and self.claims_too(link, known, *head)
        if left and (head := head_of(right)) and self.is_new_name(link, head[0], left):
            self.record(*head, left)
            return False
        if link.number == 0 and right and (head := self.under_log(link)):
            self.record(*head, run([Node("op", "exp"), bracket(right)]))
            return False
        is_tuple = left and is_round(left) and all(entry.kind == "name" for entry in left.parts[0].entries)
        if link.number == 0 and (is_tuple or link.relation in (":=", "=:")):
            return False
        if not (self.chain.formula.pinned or self.is_assumption(link)):
            return True
        if link.equation:
            self.declarer.assume(link.equation)
        else:
            self.knowledge.leave_unsettled(link, self.position)
        return False

    def introduce(self) -> None:
        """The f of f: A → B is a new function, if the old one is from another paragraph."""
        previous = self.declarer.neighbour(-1)
        known = self.meaning(previous.nodes[0]) if previous and previous.nodes else None
        if known and known.chain.place.paragraph < self.chain.place.paragraph and not known.chain.formula.pinned:
            self.record(known.head, known.parameters, None)

    def under_log(self, link: Link) -> tuple[Node, tuple[Node, ...]] | None:
        """The new function or probability that an equation gives by its logarithm, as in log L(θ) = …"""
        left, right = link.nodes
        if not left or len(left.items) != 3 or left.items[0] != Node("op", "log") or link.is_inference:
            return None
        name, call = left.items[1], run(left.items[1:])
        if name.kind != "name" or name.key.letter not in {"L", *PROBABILITIES} or not _is_explicit(right):
            return None
        known = self.meaning(call) or self.meaning(name)
        first = known and known.chain.sides[0].node
        is_new = not known or (first and first.items[0].is_op("log"))  # or given anew, perhaps less a constant
        return head_of(call) if is_new and right and name.text not in right.letters else None

    def claims_too(self, link: Link, known: Meaning | None, head: Node, parameters: tuple[Node, ...]) -> bool:
        """Whether what looks like a definition may follow from what came before."""
        right = link.nodes[1]
        if link.is_inference or (expectation(head.items[0]) and right and usage(right).averaged):
            return True
        is_formula = right and right.letters and right.kind != "name"
        if head.kind == "run" or head.text == "p" or self.is_assumed or not (known and is_formula):
            return False
        return known.parameters == parameters and known.body not in (None, right) and known.is_near(self.chain)

    def is_value(self, link: Link, head: Node) -> bool:
        """Whether a side that looks like a name is being worked out or solved for, and not defined."""
        if head.kind == "run":
            return bool(self.meaning(head.parts[0]) and not expectation(head.parts[0])) and (
                head.parts[1].parts[0].kind != "list" or not head.parts[1].letters
            )
        other = link.nodes[1] if head.kind == "sup" else link.number and self.chain.sides[link.number - 1].node
        return bool(other and head.core.key in usage(other).keys)

    def is_new_name(self, link: Link, head: Node, formula: Node) -> bool:
        """Whether the right side only gives a name to the left."""
        name = head.items[0].core
        if name.text in CONSTANTS or name.key in usage(formula).keys or expectation(name):
            return False
        if link.relation in ("=:", ":="):
            return True
        is_known = self.meaning(head) or self.meaning(name)
        return not (is_known or self.is_computed(link) or (self.is_assumed and head.kind != "name"))

    def is_assumption(self, link: Link) -> bool:
        is_short = len(self.chain.relations) == 1 and min(len(side.tokens) for side in link.sides) <= SHORT
        return self.is_assumed and is_short and bool(letters_of(*link.sides)) and not self.is_computed(link)

    def is_computed(self, link: Link) -> bool:
        """Whether the link works out a derivative or a function, and so is no mere assumption."""
        left, right = link.sides
        if any(side.node and side.node.text == "0" for side in link.sides):
            return False
        if left.node and left.node.items[0].is_op(*FUNCTIONS.values()) and len(right.tokens) > SHORT:
            return True
        used = usage_of(link.nodes)
        return bool(used.variables) or any(meaning and meaning.parameters for meaning in map(self.meaning, used.names))

    def define(self, link: Link, head: Node, parameters: tuple[Node, ...]) -> None:
        body = link.nodes[1]
        is_numbered = bool(head.parts) and all(index.kind == "number" for index in head.parts)
        used = usage_of([body])
        if head.kind == "name" and (head in used.names if is_numbered else head.key in used.keys):
            if parameters or head not in used.names:  # otherwise it is an update
                self.knowledge.recurrences.add(head.key, Saying(self.chain, self.position))
        elif body and head.kind == "name" and head.parts and not body.letters and not _is_general(head, body, set()):
            self.declarer.assume(equation(head, body))  # one member, such as x_0 = 1
        elif body and expectation(head.items[0]) and body.kind == "name" and self.is_new_name(link, body, head):
            self.record(body, (), head)
        else:
            later = (side.node for side in self.chain.sides[link.number + 1 :])
            are_equal = all(relation.text in EQUALS for relation in self.chain.relations[link.number :])
            self.record(head, parameters, next(filter(_is_explicit, later), body) if are_equal else body)

    def record(self, head: Node, parameters: tuple[Node, ...], body: Node | None) -> None:
        chain = self.chain
        if head.text in CONSTANTS and (head.text == "I" or not (body and body.letters) or DOTS in body.walk()):
            return
        is_name = head.kind == "name"
        is_general = is_name and _is_general(head, body, self.knowledge.usage[chain.place.section].sizes)
        subject: Key | Node = head.key if is_general else head
        letters = (body.letters if body else letters_of(*chain.sides)) - {index.text for index in head.parts if is_name}
        is_case = bool(phrases.OPENS_CASE.search(chain.lead[-30:]) or phrases.CLOSES_CASE.match(chain.trail))
        facts = (fact for parameter in parameters for fact in self.knowledge.facts.before(parameter.text, chain))
        is_special = any(fact.is_special and fact.is_near(chain) for fact in facts)
        if is_special or phrases.ONE_CASE.match(chain.trail) or phrases.OTHER_CASE.search(chain.lead[-30:]):
            body = None  # it is only a part of the definition
        meaning = Meaning(chain, self.position, head, parameters, body, letters, subject, is_case)
        self.knowledge.meanings.add(subject, meaning)
        if _is_signature(head):
            self.knowledge.signatures.add(head.parts[0].key, meaning)


def _is_signature(head: Node) -> bool:
    """Whether a phrase shows a function at its own variables, as L(θ | y) and L(μ, σ²) do and f(0) does not."""
    if head.kind != "run" or expectation(head.parts[0]) or head.parts[0].key.letter in PROBABILITIES:
        return False
    entries = head.parts[1].parts[0].entries
    return len(entries) > 1 and all(head_of(entry) == (entry, ()) and entry.kind != "run" for entry in entries)


def _is_general(head: Node, body: Node | None, sizes: set[str]) -> bool:
    """Whether a definition holds for every index, as that of x_i does and those of x_1 and of the last x_K do not."""
    running = {"i", "j", *((body.letters if body else frozenset()) - (sizes - {"n", "t"}))}
    return all(index.is_letter and index.text in running for index in head.parts)


def _is_explicit(node: Node | None) -> bool:
    """Whether a side says how to compute something, without leaning on a probability, an optimum or dots."""
    return node is not None and not any(
        part == DOTS or (part.is_op("min", "max") and part.kind == "sub") or part.is_conditional for part in node.walk()
    )
