"""The notation of Markov decision processes."""
