"""Books: what their scripts declare, and the one report of checking them (`checking.check_book`)."""
