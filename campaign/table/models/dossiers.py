"""What is written about a character, apart from the sheet."""
