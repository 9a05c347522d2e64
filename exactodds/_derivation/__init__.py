"""Steps, their check, their renderers, and the derivations and tables that hold them."""
