"""The backend protocol, buffer layouts, isolated workers and verdicts."""
