"""Check many documents or derivations: what the jobs are, and how they run side by side."""
