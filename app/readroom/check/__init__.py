"""`readroom model check`: accuracy and fairness, through the live code, on unseen people."""
