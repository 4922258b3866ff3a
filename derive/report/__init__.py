"""Results as people and programs read them: terminal text, JSON Lines, annotations and a page."""
