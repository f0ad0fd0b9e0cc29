"""The backends that ship with difftest, each found through its entry point."""
