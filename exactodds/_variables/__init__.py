"""Named variables and events: how they are declared, solved and worked."""
