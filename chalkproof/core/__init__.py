"""The only code that makes theorems. It imports nothing else of the package. From the bottom up:

- data: `work`, `cache`, `masks`, `terms`, `formulas`, `factoring`
- `theorem`, with the scopes in which one holds; `signs`, for what is evident in one; and `context`, to open another
- the normal form: `algebra`, `rewrite`, `binders`, `sums`, `matrices`, `derivative`
- the rules: `tautologies`, `logic`, `arithmetic`, `goal`
"""
