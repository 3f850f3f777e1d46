from hypothesis import strategies as st

from readroom.vision.reading import States

ATTENTIVE, AWAY, WRITING = States(0, 3, 0, 0), States(2.1, 0, 0, 0), States(0.6, 2.1, 0, 0)

any_states = st.builds(States, *[st.floats(0, 3)] * 4)
