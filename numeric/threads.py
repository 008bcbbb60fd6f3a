"""Keep BLAS on one thread through a long run of small products.

Threads gain nothing on those, and on a busy machine each product waits for the slowest of them. numpy and scipy also
keep separate pools, which compete when calls alternate.
"""

from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from typing import Any


def single(library: str = "numpy") -> AbstractContextManager[Any]:
    return _controller(library).limit(limits=1, user_api="blas")


@cache
def _controller(library: str) -> Any:
    from threadpoolctl import ThreadpoolController

    import_module(library)  # the controller sees only what is already loaded
    return ThreadpoolController()
