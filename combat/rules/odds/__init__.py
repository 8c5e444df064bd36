"""Chances, worked out from the state alone. The sealed dice are never consulted."""
