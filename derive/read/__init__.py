"""From a document to steps: find formulas, expand macros, parse, and give a meaning."""
