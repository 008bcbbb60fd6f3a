"""Decides what each relation is for: a definition, a declaration, an assumption, an update, or a step to check."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from . import phrases
from .chains import Chain, Side
from .knowledge import Declaration, Fact, Knowledge, Meaning, Saying
from .syntax import DOTS, TRANSPOSES, Key, Node, is_round, run
from .usage import expectation, merged, usage
from .vocabulary import FUNCTIONS, INDEX_LETTERS

ORDERINGS = ("<", "<=", ">", ">=", "!=")
EQUALS = ("=", "=?", ":=", "=:")
NUMBER_SETS = re.compile(r"(?:\\math(?:bb|cal|rm)\{)?([RNZ])\}?(?:[_^]\{(.*)\})?")
CONSTANTS = ("I", "0", "1", "e", r"\pi", r"\infty", r"\top")
SHORT = 6  # tokens: an assumption sets something equal to 0, 1, I, λv or the like
TWO = Node("number", "2")


@dataclass(frozen=True)
class Link:
    """The relation between two neighbouring sides of a chain."""

    chain: Chain
    number: int

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.chain.sides[self.number], self.chain.sides[self.number + 1]

    @property
    def relation(self) -> str:
        return self.chain.relations[self.number].text


def study(chains: Sequence[Chain]) -> tuple[Knowledge, list[Link]]:
    """What the document says of its symbols, and the links that claim something."""
    student = _Student(chains)
    links = [link for chain in chains for link in student.read(chain)]
    return student.knowledge, links


def letters_of(*sides: Side) -> frozenset[str]:
    """The letters that are not indices, even where the sides cannot be parsed."""
    found: set[str] = set()
    for side in sides:
        found |= (
            side.node.letters if side.node else {token.text for token in side.tokens if token.kind in ("NAME", "BOLD")}
        )
    return frozenset(found - INDEX_LETTERS - {"I", "e", "0", "1", r"\top", r"\pi"}) or frozenset(found)


def as_statement(link: Link) -> Node | None:
    left, right = (side.node for side in link.sides)
    return Node("relation", link.relation, (left, right)) if left and right else None


def head_of(node: Node | None) -> tuple[Node, tuple[Node, ...]] | None:
    """The name or phrase that a side could be defining, with its parameters."""
    if node is None:
        return None
    if node.kind == "name" or node.kind == "sup" and node.parts[0].kind == "name" and node.parts[1] == TWO:
        return node, ()
    if len(node.items) != 2 or node.items[0].kind != "name" or not is_round(node.items[1]):
        return None
    name, inside = node.items[0], node.items[1].parts[0]
    is_plain = all(entry.kind == "name" for entry in inside.entries) and "|" not in inside.text
    if is_plain and not expectation(name) and name.key.letter not in ("p", "P", r"\Pr"):
        return name, inside.entries
    is_product = inside.kind == "sum" and not expectation(name)
    return None if is_product else (node, ())


class _Student:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self.knowledge = Knowledge()
        self.chains = chains
        self.anchor: Chain | None = None  # the chain that a "where" clause would qualify
        self.qualifying = self.assuming = False
        for section, group in groupby(chains, key=lambda chain: chain.place.section):
            members = list(group)
            nodes = (side.node for chain in members for side in chain.sides if side.node)
            self.knowledge.usage[section] = merged(map(usage, nodes))
            prose = " ".join(chain.lead for chain in members) + members[-1].trail
            self.knowledge.topics[section] = {
                topic for topic, pattern in phrases.TOPICS.items() if phrases.affirms(pattern, prose)
            }

    def read(self, chain: Chain) -> Iterator[Link]:
        self.chain, self.position = chain, self.start_of(chain)
        is_listed = chain.is_aside or bool(re.search(r"\w", chain.lead))
        joined = self.assuming and is_listed and bool(phrases.JOINS.match(chain.lead))
        self.assuming = joined or chain.formula.pinned or bool(phrases.ASSUMES.search(chain.lead[-80:]))
        self.describe(chain)
        if chain.relations and not self.declares(chain):
            links = (Link(chain, number) for number in range(len(chain.relations)))
            yield from (link for link in links if self.claims(link) and not chain.formula.pinned)

    def start_of(self, chain: Chain) -> float:
        """A clause such as "where…" or "for…" holds from just before the formula that it qualifies."""
        anchor = self.anchor
        goes_on = self.qualifying and anchor and not re.search(r"\b(then|so|we|get)\b|[.;。]|and (if|for)", chain.lead)
        is_beside = (
            chain.is_aside
            and anchor
            and (chain.relations[:1] and chain.relations[0].text != "=" or len(chain.sides[-1].tokens) < 8)
        )
        self.qualifying = bool(
            anchor and (goes_on and not chain.formula.span.display or is_beside or phrases.QUALIFIES.match(chain.lead))
        )
        if anchor and self.qualifying:
            return anchor.place.position - 0.5
        if not (anchor and anchor.formula is chain.formula):
            self.anchor = chain if chain.relations else None
        return chain.place.position

    def describe(self, chain: Chain) -> None:
        """Take in what the words around a symbol say of it."""
        node = chain.sides[0].node
        if node is None or chain.relations and chain.relations[0].text not in ("in", *ORDERINGS):
            return
        subjects = [entry for entry in node.entries if entry != DOTS]
        if len(subjects) == 1 and (sides := _dimensions(subjects[0])) and not chain.relations:
            self.describe_size(chain, sides)
            return
        if len(subjects) < len(node.entries) and subjects[-1:] and subjects[-1].kind == "name":
            ends = tuple(name.parts[0] for name in (subjects[0], subjects[-1]) if len(name.parts) == 1)
            if len(ends) == 2 and subjects[0].key == subjects[-1].key:
                self.knowledge.listings.add(subjects[0].key, Declaration(chain, self.position, "scalar", ends))
            subjects = subjects[-1:]
        subjects += self.listed_before(chain)
        said = set(phrases.qualities(chain.lead, chain.trail))
        said |= self.said_before(chain)
        for subject in subjects:
            if subject.kind == "sub" and subject.parts[0].kind == "name" and (sides := _dimensions(subject.parts[1])):
                self.declare(subject.parts[0], "matrix", sides)
            elif subject.kind == "name":
                self.qualify(subject, said)
            elif "invertible" in said or "positive_definite" in said:
                self.qualify(subject, said & {"invertible", "positive_definite"})

    def neighbour(self, chain: Chain, step: int) -> Chain | None:
        position = int(chain.place.position) + step
        return self.chains[position] if 0 <= position < len(self.chains) else None

    def listed_before(self, chain: Chain) -> list[Node]:
        """A in "A and B are symmetric"."""
        previous = self.neighbour(chain, -1)
        if previous and phrases.JOINS.match(chain.lead) and re.match(r"\s*(are|be|均|都)", chain.trail):
            node = previous.sides[0].node
            return [entry for entry in node.entries if entry.kind == "name"] if node else []
        return []

    def said_before(self, chain: Chain) -> set[str]:
        """Of B in "vectors A and B"."""
        previous = self.neighbour(chain, -1)
        if previous and phrases.JOINS.match(chain.lead) and re.search(r"(ces|[a-z]s)\s*$", previous.lead):
            return set(phrases.qualities(previous.lead, ""))
        return set()

    def describe_size(self, chain: Chain, sides: tuple[Node, ...]) -> None:
        """ "A is an m × n matrix", or "an m × n matrix A"."""
        previous, following = self.neighbour(chain, -1), self.neighbour(chain, 1)
        if re.fullmatch(r"\s*(is|be|are|has|为|是)[\w\s,-]{0,40}", chain.lead):
            owner, words = previous, "is " + chain.lead + chain.trail
        else:
            owner, words = following if re.fullmatch(r"[\w\s-]{2,40}", chain.trail) else None, "is " + chain.trail
        node = owner.sides[0].node if owner else None
        for name in node.entries if node else ():
            if name.kind == "name":
                self.qualify(name, set(phrases.qualities("", words)))
                self.declare(name, "matrix", sides)

    def qualify(self, subject: Node, said: set[str]) -> None:
        is_matrix = said & {"symmetric", "invertible", "positive_definite", "positive_semidefinite", "square"}
        known = self.knowledge.declarations.nearest(subject.key, self.chain)
        for kind in ("row", "vector", "matrix", "scalar"):
            if (
                kind in said
                or kind == "matrix"
                and is_matrix
                and subject.key.is_capital
                or kind == "vector"
                and "unit" in said
            ):
                if subject.kind == "name" and not (known and known.kind == kind and known.is_near(self.chain)):
                    self.declare(subject, kind)
                break
        if "random" in said:
            self.knowledge.random.add(subject.key)
        for quality in sorted(said - {"row", "vector", "matrix", "scalar", "random"}):
            self.assume(Node("quality", quality, (subject,)))

    def declare(self, name: Node, kind: str, sides: tuple[Node, ...] = ()) -> None:
        declaration = Declaration(self.chain, self.position, kind, sides)  # type: ignore[arg-type]
        for key in {name.key, name.as_letter.key if not name.letters - {name.text} else name.key}:
            self.knowledge.declarations.add(key, declaration)

    def assume(self, statement: Node) -> None:
        letters = statement.letters - {"I", "0", "1", r"\top", r"\infty", r"\pi", "e"}
        fact = Fact(self.chain, self.position, statement, letters - INDEX_LETTERS - {"T"})
        for letter in fact.letters or letters:
            self.knowledge.facts.add(letter, fact)

    def declares(self, chain: Chain) -> bool:
        """Take in a chain that only says what values its symbols have."""
        relations = [relation.text for relation in chain.relations]
        nodes = [side.node for side in chain.sides]
        first, last = nodes[0], nodes[-1]
        if relations[-1] == "in" and first and last:
            for name in first.entries:
                if name.kind == "name":
                    self.belongs(name, last)
            return len(relations) == 1
        if relations in (["succ"], ["succeq"]) and first:
            self.qualify(first, {"positive_definite" if relations == ["succ"] else "positive_semidefinite"})
        elif relations == ["sim"] and first:
            self.knowledge.random.add(first.key)
        elif relations == ["="] and _is_bounded(first) and first and last and last.kind == "list":
            for name in first.entries:
                self.belongs(name, Node("bracket", r"\{\}", (last,)))
        elif relations == ["="] and first and last and {first.text, last.text} <= INDEX_LETTERS and first.is_letter:
            self.assume(Node("relation", "=", (first, last)))
        elif set(relations) <= set(ORDERINGS) and (self.assuming or any(_is_bounded(node) for node in nodes)):
            if all(nodes):
                self.assume(Node("relation", " ".join(relations), tuple(node for node in nodes if node)))
        else:
            return False
        return True

    def belongs(self, name: Node, where: Node) -> None:
        if where.core.kind == "name" and (numbers := NUMBER_SETS.fullmatch(where.core.text)):
            size = where.script("sup")
            if numbers[1] == "R":
                sides = (_dimensions(size) or (size,)) if size else ()
                self.declare(name, ("scalar", "vector", "matrix")[len(sides)], sides)
            else:
                self.assume(Node("quality", "integer", (name,)))
            if numbers[2] or numbers[1] == "N":
                self.assume(Node("quality", "positive" if numbers[2] else "nonnegative", (name,)))
        elif where.kind == "bracket" and DOTS in (values := where.parts[0].entries):
            if (
                values[0] != DOTS
                and values[-1] != DOTS
                and all(value.kind != "name" or value.is_letter for value in values)
            ):
                self.assume(Node("range", parts=(name, values[0], values[-1])))
        elif where.kind == "bracket":
            self.assume(Node("relation", "in", (name, where)))

    def claims(self, link: Link) -> bool:
        """Take in a link of an equation chain, and say whether it is a step."""
        left, right = (side.node for side in link.sides)
        if not all(side.tokens for side in link.sides) and not link.chain.formula.span.display:
            return False  # the prose is the other side
        if link.relation not in EQUALS:
            return link.relation in (*ORDERINGS, "approx")
        if link.relation != "=:" and (head := head_of(left)) and not self.is_variable(link, head[0]):
            known = self.knowledge.meaning(head[0], link.chain)
            if known and known.parameters and head[0].text.endswith("'"):
                return True
            if self.defines(link, *head):
                restates = (
                    known
                    and known.parameters == head[1]
                    and known.body not in (None, right)
                    and known.is_near(link.chain)
                )
                is_rule = expectation(head[0].items[0]) and right and usage(right).averaged
                is_inferred = link.chain.premise and link.number == 0
                return bool(
                    link.relation == "="
                    and (is_rule or is_inferred or restates and not self.assuming and _is_formula(right))
                )
        if left and (head := head_of(right)) and self.is_new(head[0], left, link):
            self.record(*head, left)
            return False
        if link.relation in (":=", "=:") and link.number == 0:
            return False
        is_short = min(len(side.tokens) for side in link.sides) <= SHORT and len(link.chain.relations) == 1
        if link.chain.formula.pinned or (self.assuming and is_short and not self.is_computed(link)):
            if statement := as_statement(link):
                self.assume(replace(statement, text="="))
            else:
                self.knowledge.unsettled.add(None, Fact(link.chain, self.position, None, letters_of(*link.sides)))
            return False
        return True

    def is_variable(self, link: Link, head: Node) -> bool:
        """Whether a name in the middle of a chain is a value that was reached, and not a new name."""
        previous = link.chain.sides[link.number - 1].node if link.number else None
        is_evaluated = (
            head.kind == "run" and self.knowledge.meaning(head.parts[0], link.chain) and not expectation(head.parts[0])
        )
        if is_evaluated and not head.parts[1].parts[0].kind == "list":
            return True
        return bool(previous and head.key in usage(previous).keys and head.kind == "name")

    def defines(self, link: Link, head: Node, parameters: tuple[Node, ...]) -> bool:
        body = link.sides[1].node
        if body and head.kind == "name" and head.key in usage(body).keys:
            if parameters or head not in usage(body).names:
                self.knowledge.recurrences.add(head.key, Saying(link.chain, self.position - 0.25))
            return True
        if body and head.kind == "name" and head.parts and not body.letters and not _is_general(head, body, set()):
            self.assume(Node("relation", "=", (head, body)))
        elif body and expectation(head.items[0]) and body.kind == "name" and self.is_new(body, head, link):
            self.record(body, (), head)
        else:
            later = (side.node for side in link.chain.sides[link.number + 1 :])
            equalities = all(relation.text in EQUALS for relation in link.chain.relations[link.number :])
            self.record(head, parameters, next(filter(_is_explicit, later), body) if equalities else body)
        return True

    def record(self, head: Node, parameters: tuple[Node, ...], body: Node | None) -> None:
        sizes = self.knowledge.usage[self.chain.place.section].sizes
        subject: Key | Node = head.key if head.kind == "name" and _is_general(head, body, sizes) else head
        own = {index.text for index in head.parts if head.kind == "name"}
        letters = (body.letters if body else letters_of(*self.chain.sides)) - own
        is_case = bool(phrases.OPENS_CASE.search(self.chain.lead[-30:]) or self.chain.trail.lstrip().startswith("时"))
        if phrases.ONE_CASE.match(self.chain.trail) or phrases.OTHER_CASE.search(self.chain.lead):
            body = None
        if head.text not in CONSTANTS or (body and body.letters and DOTS not in body.walk() and head.text != "I"):
            self.knowledge.meanings.add(
                subject, Meaning(self.chain, self.position, head, parameters, body, letters, subject, is_case)
            )

    def is_new(self, head: Node, formula: Node, link: Link) -> bool:
        """Whether the right side only gives a name to the left."""
        name = head.core if head.kind != "run" else head.parts[0]
        if name.text in ("I", "0", "1", "e", r"\pi", r"\infty") or name.key in usage(formula).keys or expectation(name):
            return False
        if link.relation in ("=:", ":="):
            return True
        known = self.knowledge.meaning(head, link.chain) or self.knowledge.meaning(name, link.chain)
        return not (known or self.is_computed(link) or self.assuming and head.kind != "name")

    def is_computed(self, link: Link) -> bool:
        """Whether the link works something out from a definition, so that it cannot be a mere assumption."""
        used = merged(usage(side.node) for side in link.sides if side.node)
        meanings = [meaning for name in used.names if (meaning := self.knowledge.meaning(name, link.chain))]
        is_zero = any(side.node and side.node.text == "0" for side in link.sides)
        is_function = (
            link.sides[0].node
            and link.sides[0].node.items[0].is_op(*FUNCTIONS.values())
            and len(link.sides[1].tokens) > SHORT
        )
        return not is_zero and (bool(used.variables or is_function) or any(meaning.parameters for meaning in meanings))


def _is_general(head: Node, body: Node | None, sizes: set[str]) -> bool:
    """Whether a definition holds for every index, as that of x_i does and those of x_1 and of the last x_K do not."""
    letters = body.letters if body else frozenset()
    return all(
        index.is_letter and (index.text in "ij" or index.text in letters and index.text not in sizes - {"n", "t"})
        for index in head.parts
    )


def _is_explicit(node: Node | None) -> bool:
    """Whether a side says how to compute something, without leaning on a probability or an ellipsis."""
    return node is not None and not any(
        part == DOTS or part.is_op("min", "max") and part.kind == "sub" or part.kind == "list" and "|" in part.text
        for part in node.walk()
    )


def _is_formula(node: Node | None) -> bool:
    return node is not None and bool(node.letters) and node.kind != "name"


def _is_bounded(node: Node | None) -> bool:
    """Whether a side is only a symbol, or a list of them, so that an inequality gives its range."""
    return node is not None and all(
        head_of(entry)
        or entry.core.kind == "name"
        and entry.script("sup") == TWO
        or entry.text == "||"
        and entry.parts[0].kind == "name"
        for entry in node.entries
    )


def _dimensions(node: Node) -> tuple[Node, ...]:
    """The two sides of m × n."""
    if node.kind == "bracket" and node.text == "()":
        return _dimensions(node.parts[0])
    groups = [
        list(items)
        for is_times, items in groupby(node.items, key=lambda item: item.is_op(r"\times", "*"))
        if not is_times
    ]
    sides = tuple(run(group) for group in groups)
    is_size = all(not part.bold and part not in TRANSPOSES[1:] for side in sides for part in side.walk())
    return tuple(side.parts[0] if is_round(side) else side for side in sides) if len(sides) == 2 and is_size else ()
