"""The interface between engines and the site: forms for their input, text for their output."""
