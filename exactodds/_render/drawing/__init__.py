"""Pictures: each is laid out as simple shapes, which are then written as SVG or as LaTeX."""
