"""The guided tour, and the lessons that teachers write."""
