"""Members, invitations, applications, and viewing as another member."""
