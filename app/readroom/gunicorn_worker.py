"""gunicorn's gevent worker, made to stop as a server of endless sockets should."""

import os
import ssl

import gevent
from gunicorn.workers.ggevent import GeventWorker


class Worker(GeventWorker):  # type: ignore[misc]
    _is_stopping = False

    def run(self) -> None:
        # A browser that distrusts the certificate, or speaks plain HTTP to it, is no crash.
        hub = gevent.get_hub()
        hub.NOT_ERROR += (ssl.SSLError, ConnectionResetError)
        super().run()

    def handle_exit(self, _signal: int, _frame: object) -> None:
        """Ctrl+C arrives twice, from the terminal and from the master; it must act once."""
        if not self._is_stopping:
            self._is_stopping = True
            gevent.spawn(self._stop)

    handle_quit = handle_exit

    def _stop(self) -> None:
        # Waiting for sockets to finish would use up the time that the master allows for writing.
        try:
            self.wsgi.extensions["closing"].close()
        finally:
            os._exit(0)
