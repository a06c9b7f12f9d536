"""Orders as players write them, in Russian and English."""
