"""The Jinja2 environment, and the filters that the templates use. Everything is escaped unless it is `Markup`."""

from __future__ import annotations

import math
import re
from functools import cache

from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from markupsafe import Markup

from .. import memo
from ..book import report
from ..book.experiments import as_in_print
from . import axioms, chains, graphs, listings, tally


def bytecode_cache() -> BytecodeCache | None:
    """Compiled templates, for later rounds. Jinja checks each against its source."""
    return FileSystemBytecodeCache(str(memo.folder)) if memo.folder else None


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=bytecode_cache(),
    )
    made.globals.update(axioms=axioms, chains=chains, graphs=graphs, tally=tally, r=report, listing=listings.listing)
    made.tests.update(instance=isinstance, node=graphs.is_node)
    made.filters.update(
        counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        distinct=lambda things: list(dict.fromkeys(things)),
        hold=lambda markup, writer: writer.inserts.block(markup),
        plain=lambda value: as_in_print(f"{value:.4g}") if isinstance(value, float) else str(value),
        sentence=sentence,
        signed=signed,
        small=small,
    )
    return made


def sentence(words: str) -> str:
    """With a full stop, and with a capital unless it opens with what may be a symbol's name."""
    first = words.partition(" ")[0].rstrip(",:")
    is_word = first.isascii() and first.isalpha() and (len(first) > 3 or first in _SHORT_WORDS)
    is_word = is_word or bool(re.match(r"a [a-z]{5}", words))
    return (words[0].upper() + words[1:] if is_word else words) + "." * (words[-1:] not in ".?!")


_SHORT_WORDS = frozenset(
    ["an", "as", "at", "by", "for", "if", "in", "it", "its", "no", "not", "off", "on", "one", "the"]
)


def signed(values: str) -> str:
    """Numbers with true minus signs, and a column lying flat."""
    if re.fullmatch(r"\[\[[^][,]+\](, \[[^][,]+\])+\]", values):
        values = f"({re.sub(r'[][]', '', values)})ᵀ"
    return as_in_print(re.sub(r"^\[([^][]+)\]$", r"(\1)ᵀ", values))


def small(error: float) -> Markup:
    """A bound on an error, rounded up to one digit."""
    if not 0 < error < math.inf:
        return Markup("{:g}").format(error)
    power = math.floor(math.log10(error))
    digit, _, exponent = f"{math.ceil(error / 10**power) * 10.0**power:.0e}".partition("e")
    return Markup("{} × 10<sup>{}</sup>").format(digit, str(int(exponent)).replace("-", "−"))
