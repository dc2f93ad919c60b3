"""Chinese event extraction as a library, free of Beam."""
