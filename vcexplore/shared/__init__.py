"""What all commands are made of: declarations, checks of arguments, and the base of results."""
