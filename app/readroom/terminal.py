"""Where commands write: results on standard output, progress and notices on standard error."""

from rich.console import Console

stdout = Console(highlight=False, markup=False, soft_wrap=True)
stderr = Console(highlight=False, markup=False, soft_wrap=True, stderr=True)
