"""A package, so that its tests share one Chromium and no other test meets its event loop."""
