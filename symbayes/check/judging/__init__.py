"""Whether what an answer claims fits the key."""
