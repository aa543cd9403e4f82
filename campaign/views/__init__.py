"""HTTP, one module to a screen: parse, check access, act, render."""
