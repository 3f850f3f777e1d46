"""Reading and preparing labelled faces, without torch."""
