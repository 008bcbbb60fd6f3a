"""All that is trusted. `goal.Problem.outcome` alone says that something is proved.

Two questions are kept apart. Where a claim is *defined* is a list of obligations, collected from the tree as it
was written. What it *equals* is algebra on total functions: 1/0 and log 0 are taken as 0, and so is the inverse of a
singular matrix. Every rewrite is an identity of those total functions under the facts at hand, so no rewrite can
lose a side condition.
"""
