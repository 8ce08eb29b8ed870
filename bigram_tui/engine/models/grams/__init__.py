"""What the n-gram is made of: a trie of counts, and Kneser-Ney smoothing."""
