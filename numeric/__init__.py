"""The book's models in numpy. `import numeric` loads nothing; each module is loaded when it is first named."""

from importlib import import_module
from types import ModuleType

__all__ = [
    "descent",
    "errors",
    "families",
    "features",
    "glm",
    "kernels",
    "linear",
    "local",
    "logistic",
    "margins",
    "signed",
    "softmax",
    "svm",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"{__name__} has no module {name!r}; it has {', '.join(__all__)}")
    return import_module(f".{name}", __name__)


def __dir__() -> list[str]:
    return __all__
