"""The facts of a term, and what follows from them."""
