"""A step into notation, once for each way in which it can be read.

`readings` tries the `choices`, the most usual first. For each, a `translator` goes over the nodes, handing each kind to
the module named after it, and `assumptions` adds the givens.
"""
