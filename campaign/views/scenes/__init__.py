"""Reading a scene and polling it, and opening, editing and ordering scenes."""
