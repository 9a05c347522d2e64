"""Pages of working as text, LaTeX, Markdown, HTML and JSON."""
