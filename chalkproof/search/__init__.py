"""Finds proofs, signs and rewrites for the core to check. It is not trusted: a bug here can only lose a proof."""
