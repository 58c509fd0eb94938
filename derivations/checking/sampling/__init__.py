"""Claim -> points of its domain: exact numbers, and concrete functions, sequences, matrices and random variables."""
