"""Takes in a game's history: who typed what, and who spoiled what."""
