"""Results for people and for tools: terminal, JSON, JUnit, Markdown and HTML."""
