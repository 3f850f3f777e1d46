from contextlib import contextmanager

import pytest

from readroom.training import trainer


@pytest.fixture
def interrupt_at(monkeypatch):
    """Ctrl+C at that share of a run. Afterwards, a run fails if it does the earlier steps again."""
    set_rate = trainer.set_rate

    @contextmanager
    def interrupt(share):
        def stop(optimisers, recipe, progress):
            if progress >= share:
                raise KeyboardInterrupt
            set_rate(optimisers, recipe, progress)

        def carry_on(optimisers, recipe, progress):
            assert progress >= share
            set_rate(optimisers, recipe, progress)

        monkeypatch.setattr(trainer, "CHECKPOINT_EVERY_S", 0)
        monkeypatch.setattr(trainer, "set_rate", stop)
        with pytest.raises(KeyboardInterrupt):
            yield
        monkeypatch.setattr(trainer, "set_rate", carry_on)

    return interrupt
