"""The numpy code of the small book."""
