"""HTTP, with a package for each area of the site. Templates and styles follow the same areas."""
