"""The running lecture: socket events, rooms and the inference workers."""
