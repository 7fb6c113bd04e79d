"""A fast, seeded renderer of dice on tables."""
