"""Who is awaited, deadlines, absences and notifications."""
