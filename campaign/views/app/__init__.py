"""What makes the site an app: its manifest and its service worker."""
