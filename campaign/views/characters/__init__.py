"""Characters, their sheets and dossiers, and importing a roster."""
