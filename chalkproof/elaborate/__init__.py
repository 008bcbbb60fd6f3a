"""The one place that decides what a line means. This is trusted. In the order in which a line meets them:

- beside its givens: `conventions` and `expansion` for SymPy; `equations`, `following`, `dependence`; `constants`
- where it is defined: `definedness`
- into the core's terms: `scope`, `terms`, `statements`, `reductions`; `calculus`, `smoothness`, `limits`; `chance`,
  `weights`
- into theorems: `axioms`, from rows and `lemmas`; and by the methods in `enclosure`, `expectations`, `integrability`
  and `distributions`
- `claims`, which alone says that one is proved
"""
