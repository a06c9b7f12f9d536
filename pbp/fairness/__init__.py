"""Sealing, commitments and dice."""
