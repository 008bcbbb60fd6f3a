"""Mutants of the package, all compiled in at once and switched on one at a time.

`instrument` has to be called before anything of the package is imported.
"""

import ast
import sys
from contextlib import contextmanager
from importlib.machinery import PathFinder, SourceFileLoader

PACKAGE = "chalkproof"


class Switch:
    """Instrumented code calls `switch(name)` at each place where that mutant would differ."""

    def __init__(self):
        self.active, self.reached = None, set()

    def __call__(self, name):
        self.reached.add(name)
        return name == self.active

    @contextmanager
    def on(self, name):
        forget()
        self.active = name
        try:
            yield
        finally:
            self.active = None
            forget()


switch = Switch()


def reached(name):
    """The expression `switch(name)`."""
    return ast.Call(ast.Name("__switch__", ast.Load()), [ast.Constant(name)], [])


def instrument(transform):
    """From now on, pass each module of the package through `transform(its name, its syntax tree)`."""
    assert PACKAGE not in sys.modules

    class Loader(SourceFileLoader):
        def get_code(self, name):
            tree = ast.parse(self.get_source(name))
            changed = transform(name, tree)
            if changed is None:
                return super().get_code(name)
            return compile(ast.fix_missing_locations(changed), self.path, "exec")

        def exec_module(self, module):
            module.__switch__ = switch
            super().exec_module(module)

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, name, path=None, target=None):
            if name.partition(".")[0] == PACKAGE and (spec := super().find_spec(name, path, target)):
                spec.loader = Loader(name, spec.origin)
                return spec
            return None

    sys.meta_path.insert(0, Finder)


def forget():
    """Empty the package's caches, so that no result outlives the code that made it."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == PACKAGE:
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
