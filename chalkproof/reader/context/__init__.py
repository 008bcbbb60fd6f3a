"""What the document says of its symbols, and which of its relations are steps.

`roles` and `declarations` go through the chains once and fill `knowledge`. A `setting` is the part in force at a step.
"""
