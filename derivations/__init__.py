"""The built-in derivations. Each topic is a module that defines `page`, a Derivation."""

TOPICS = ("coin",)
