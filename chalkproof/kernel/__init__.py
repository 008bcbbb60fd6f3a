"""All that is trusted. `claim.settle` alone says that something is proved.

Two questions are kept apart. Where a claim is *defined* is a list of obligations, collected from the tree as it
was written. What it *equals* is algebra on total functions: 1/0 and log 0 are taken as 0, and so is the inverse of a
singular matrix. Every rewrite is an identity of those total functions under the facts at hand, so no rewrite can
lose a side condition.

Under an inequality, the value of a definition and a bracket under a sum are first *held* as one atom, and multiplied
out only when the search releases them. That keeps algebra between named quantities small, and signs as written visible.

From the bottom up:
- data: `work`, `masks`, `terms`, `formulas`; and with no facts, `factoring`, `linear`, `enclosure`
- facts: `facts` holds `clauses`, added by `assuming` and `equations` and found by `matching`, with its `memory`
- signs: `signs`, `bounds`
- the normal form: `algebra`, `table`, `sums`, `binders`, `matrices`, `rewrite`. It needs signs and facts, which need it
- calculus: `derivative`, `limits`, `integrals`, `series`
- back into notation: `raising`
- proofs: `claim` sets a `goal`, which the search reduces by `rules`, with hints that are `known` or `theorems`
"""
