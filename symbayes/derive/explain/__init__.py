"""The working, written from what the engine recorded while it computed."""
