"""Rules → one automaton that accepts the words that obey them."""
