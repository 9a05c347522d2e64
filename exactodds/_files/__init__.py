"""Tables in files, as people save them: the one reader behind sheets and chains, and their writer."""
