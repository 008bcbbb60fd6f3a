"""The one place that decides what a line means. This is trusted."""
