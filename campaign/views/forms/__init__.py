"""What the site's forms share, such as merging an edit with newer changes."""
