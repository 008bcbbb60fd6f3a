"""The mathematics that the core does not know, as data: one general statement a row, each with its standard name."""
