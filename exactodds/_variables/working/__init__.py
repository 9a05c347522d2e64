"""The working of a question: small named methods, each the argument that a teacher would take."""
