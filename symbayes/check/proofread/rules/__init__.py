"""The rules by which a link is confirmed, refuted or let pass."""
