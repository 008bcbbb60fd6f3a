"""Small random scripts: a result, and a derivation that names it at other arguments and in a chain."""

from pathlib import Path

from boundaries import ALGEBRA, ARRAYS, Boundaries, scalars_in
from prover_vocabulary import *

from chalkproof.book.steps import conclusion_fault, judge_chains
from chalkproof.notation.scope import substitute
from chalkproof.script import derivation


def accepted(result):
    """The chains of a derivation in which every step is proved, and otherwise none."""
    chains = judge_chains(result, Path())
    if result.error:
        raise result.error
    proved = all(step.ok and step.status in ("", "proved") for chain in chains for step in chain.lines)
    return chains if proved and not any(map(conclusion_fault, chains)) else ()


def showing(statement, assumed=(), by=()):
    return derivation(lambda d: (d.assume(*assumed), d.show(statement, by=by)))


class Scripts(Boundaries):
    def __init__(self, seed):
        super().__init__(seed, ALGEBRA + ARRAYS + ("slope",))
        self.symbols += self.sample((r, k, count), 1) * 2
        self.uses = []  # in words, for the report

    def lemma(self):
        """A statement and its assumptions. It is often true, by what is assumed or by what a symbol declares."""
        term, own, variable = self.scalar(self.choice((0, 1))), self.statement(self.choice((0, 1))), self.variable()
        rule = self.statement(0, (variable,))
        rule = self.choice((t.ForAll(rule, variable), each(rule, variable, 1, self.choice((n, count, 2)))))
        declaring = self.symbols[-1]
        return self.choice(
            [
                (self.reordered(own), (own,)),
                (rule, (rule,)),
                (eq(term - term, 0), ()),
                (self.comparison(term, self.number()), self.placing()),
                (declaring >= 0 if declaring.sign else has("integer", declaring), ()),
            ]
        )

    def use(self, fact, assumed):
        """The fact after one more `.at`, `.for_all` or `.instance`, and assumptions that would roughly justify it."""
        symbol, value = self.choice(scalars_in(fact.statement) or [a]), self.scalar(self.choice((0, 1, 1)))
        if isinstance(fact.statement, t.ForAll) and self.random() < 0.7:
            self.uses.append(f".instance({value})")
            return fact.instance(value), assumed
        if self.random() < 0.55:
            self.uses.append(f".at({{{symbol}: {value}}})")
            return fact.at({symbol: value}), tuple(substitute(own, {symbol: value}) for own in assumed)
        ends = self.choice(((), (lift(self.choice((1, 0, -1))), self.whole(lambda: value, ()))) + ((self.number(), n),))
        self.uses.append(f".for_all({', '.join(map(str, (symbol, *ends)))})")
        return fact.for_all((symbol, *ends) if ends else symbol), tuple(t.ForAll(own, symbol, *ends) for own in assumed)

    def naming(self, fact, line, assumed):
        """A derivation of the line by the fact, with the assumptions given, made a premise, or lost."""
        if assumed and self.random() < 0.3:
            return showing(t.Implies(t.And(assumed), line), by=fact)
        return showing(line, self.choice((assumed, assumed, assumed[1:], self.placing())), fact)

    def chain(self):
        """A few lines, each a small move from the last, by links that are often right."""
        logical = self.random() < 0.4
        lines, calls = [self.statement(0) if logical else self.scalar(1)], []
        for _ in range(self.choice((2, 3))):
            last, other = lines[-1], self.statement(0) if logical else self.scalar(self.choice((0, 1)))
            if logical:
                moves = [("implies", last | other, ()), ("iff", last & other, (other,)), ("iff", ~~last, ())]
            else:
                moves = [
                    ("equals", last + other - other, ()),
                    ("equals", other, (eq(last, other),)),
                    ("at_most", last + other**2, ()),
                    ("at_least", last - other**2, ()),
                    ("less_than", last + other, (other > 0,)),
                    ("greater_than", last - s, ()),
                ]
            calls.append(self.choice(moves))
            lines.append(calls[-1][1])
        opening = self.choice(("start", "show")) if logical else "start"

        def body(d):
            d.assume(*lines[: opening == "show"])
            getattr(d, opening)(lines[0])
            for link, line, assumed in calls:
                d.assume(*assumed)
                getattr(d, link)(line)

        self.uses.append(f"d.{opening}({lines[0]})" + "".join(f"; d.{link}({line})" for link, line, _ in calls))
        return derivation(body)
