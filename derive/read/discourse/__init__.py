"""A document as an argument: which relations are claims, and what the others establish."""
