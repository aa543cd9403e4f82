"""Loading and showing posts, their history and their images, and revealing them."""
