"""The LaTeX that the reader knows, with one spelling for each meaning."""

from __future__ import annotations


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(kind: str, meanings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {text: (kind, meaning) for meaning, others in meanings.items() for text in (meaning, *others.split())}


LETTERS = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "varGamma varDelta varTheta varLambda varSigma varPhi varPsi varOmega ell hbar infty Pr"
)
_FUNCTIONS = "exp log sin cos tan cot sec csc sinh cosh tanh coth erf max min det tr diag sign sqrt lim"
FUNCTIONS = {name: name for name in f"{_FUNCTIONS} sup inf arg argmin argmax".split()}
FUNCTIONS |= {"ln": "log", "Tr": "tr", "trace": "tr", "Trace": "tr", "sgn": "sign", "arctan": "atan", "Diag": "diag"}
FUNCTIONS |= {"arcsin": "asin", "arccos": "acos"}

TOKENS = {
    **{letter: ("NAME", letter) for letter in LETTERS},
    **{"\\" + name: ("OP", meaning) for name, meaning in FUNCTIONS.items()},
    **_spellings("NAME", {r"\top": r"\intercal ⊤", r"\infty": "∞", r"\mathbb{R}": r"ℝ \Re \Reals \reals"}),
    **_spellings("SIGN", {"+": "", "-": "− –"}),
    **_spellings(
        "REL",
        {
            "=": "",
            ":=": r"\coloneqq \triangleq \doteq \equiv \defeq ≜ ≡ ≔",
            "=:": r"\eqqcolon",
            "!=": r"\ne \neq ≠",
            "<": r"\lt",
            ">": r"\gt",
            "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
            ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
            "approx": r"\approx \simeq \cong \propto \approxeq \ll \gg \lesssim \gtrsim \asymp ≈ ∝",
            "in": r"\in ∈",
            "sim": r"\sim ∼",
            "gets": r"\leftarrow \gets \longleftarrow ←",
            "to": r"\to \rightarrow \longrightarrow \mapsto →",
            "succ": r"\succ",
            "succeq": r"\succeq",
            "other": r"\notin \subset \subseteq \supset \supseteq \perp \prec \preceq",
        },
    ),
    **_spellings(
        "ARROW",
        {"implies": r"\Rightarrow \implies \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow ⇒ ⇔"},
    ),
    **_spellings(
        "OP",
        {
            r"\cdot": r"\cdotp \bullet \centerdot · ⋅",
            r"\times": "×",
            "*": r"\ast \star ∗",
            "/": r"\div ÷",
            r"\odot": r"\circ ⊙",
            r"\dots": r"\ldots \cdots \vdots \ddots \dotsb \dotsc \dotsm … ⋯",
            r"\sum": "∑",
            r"\prod": "∏",
            r"\int": "∫",
            r"\partial": r"\part ∂",
            r"\nabla": r"\triangledown \bigtriangledown ∇",
            r"\pm": "±",
        },
    ),
    **_spellings("OPEN", {"(": "", "[": r"\lbrack", r"\{": r"\lbrace", r"\langle": "⟨"}),
    **_spellings("CLOSE", {")": "", "]": r"\rbrack", r"\}": r"\rbrace", r"\rangle": "⟩"}),
    **_spellings("BAR", {"|": r"\vert \lvert \rvert \mid ∣", r"\|": r"\Vert \lVert \rVert \parallel ‖ ∥"}),
    **_spellings("COMMA", {",": "、", ";": "", ":": r"\colon"}),
    **_spellings("PRIME", {"'": r"\prime ′ ’"}),
    **_spellings("GAP", {r"\quad": r"\qquad \hfill"}),
    **_spellings("TEXT", {"for": r"\forall ∀", "so": r"\therefore ∴", "since": r"\because ∵"}),
    **_spellings("STOP", {".": "。"}),
    **_spellings("ROW", {"\\\\": r"\cr \newline"}),
    "!": ("BANG", "!"),
    "&": ("AMP", "&"),
}
TOKENS = {text: meaning for text, meaning in TOKENS.items() if not (text.isascii() and text.isalpha())}

SPACES = commands("; : > enspace space") | {"~", "\\ "}
IGNORED = commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag left right middle big Big bigg Bigg bigl bigr "
    "Bigl Bigr biggl biggr Biggl Biggr bigm rm it sf tt mathop mathrel mathbin mathord boxed ensuremath small large "
    "Large LARGE huge tiny normalsize footnotesize scriptsize hline , ! thinspace allowbreak "
    "xspace qedhere mathstrut strut smash cancel bcancel lefteqn mathclap displaybreak protect"
) | {"\\\n", "\\\t", "$", "\u200b"}
DROPPED_WITH_ARGUMENT = commands("label tag color textcolor phantom hphantom vphantom vspace")
REFERENCES = commands("textcircled eqref ref")
END_MARKS = commands("square blacksquare Box qed checkmark") | {"∎", "□", "✓"}
BOLD = commands("mathbf boldsymbol bm pmb vec overrightarrow bold textbf mathbfit symbf")
ALPHABETS = {
    **dict.fromkeys(commands("mathbb Bbb mathbbm mathds"), r"\mathbb"),
    **dict.fromkeys(commands("mathcal cal"), r"\mathcal"),
    **{alphabet: alphabet for alphabet in commands("mathscr mathfrak")},
}
ACCENTS = {
    **dict.fromkeys(commands("hat widehat"), r"\hat"),
    **dict.fromkeys(commands("bar overline"), r"\bar"),
    **dict.fromkeys(commands("tilde widetilde"), r"\tilde"),
    **{accent: accent for accent in commands("dot ddot check breve")},
}
UPRIGHT = commands("mathrm operatorname mathsf mathit mathtt")
TYPEFACES = {r"\mathsf": r"\mathsf", r"\textsf": r"\mathsf", r"\mathtt": r"\mathtt", r"\texttt": r"\mathtt"}
TEXT = commands("text textrm textit textsf texttt textnormal textup mbox hbox emph intertext")
TWO_ARGUMENTS = {
    **dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac over"), "frac"),
    **dict.fromkeys(commands("binom dbinom tbinom choose"), "binom"),
}
TABLES = {"matrix", "bmatrix", "pmatrix", "Bmatrix", "vmatrix", "smallmatrix", "cases", "dcases"}
_LAYOUTS = "equation align aligned alignat alignedat flalign gather gathered multline multlined eqnarray displaymath"
LAYOUTS = set(f"{_LAYOUTS} split array subequations".split())

# A subscript made of these is an index. Any other is a label, and part of the name.
INDEX_LETTERS = frozenset("ijklmnstrpqdcNMKT") | {r"\ell", r"\tau", r"\iota"}
PROBABILITIES = frozenset({"p", "q", "P", "Q", "N", r"\Pr", r"\mathrm{Pr}"})
CONSTANTS = frozenset({"I", "0", "1", "e", r"\pi", r"\infty", r"\top"})
