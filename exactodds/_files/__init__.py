"""Tables in files, as people save them: the one reader behind sheets, chains and quizzes, and their writer."""
