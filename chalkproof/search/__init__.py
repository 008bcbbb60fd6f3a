"""Chooses which of the kernel's rules to try. It is not trusted: a bug here can only lose a proof."""
