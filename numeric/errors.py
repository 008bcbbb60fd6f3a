"""What can go wrong in a fit. Each message names the cause and the remedy."""


class DataError(ValueError):
    """An argument cannot be used as it is."""


class RankError(DataError):
    """The columns of X are linearly dependent, so no single θ is best."""


class SeparationError(DataError):
    """The likelihood keeps rising as θ grows, so it has no maximum."""


class ConvergenceError(ValueError):
    """An iteration ended short of the optimum."""


class DivergenceError(ConvergenceError):
    """The steps are so long that they raise the cost."""
