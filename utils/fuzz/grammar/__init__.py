"""Random C and C++ that has one meaning, on any number of threads."""
