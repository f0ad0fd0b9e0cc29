"""Makes new programs from a user's seeds."""
