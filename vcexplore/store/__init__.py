"""What vcexplore writes to disk and reads back."""
