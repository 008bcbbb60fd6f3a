"""Terms, their normal form, and the rules that make theorems."""
