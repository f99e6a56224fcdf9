"""One function for each question a user can ask. Arguments are checked here, whichever interface gave them."""
