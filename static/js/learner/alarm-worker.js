// A hidden tab's own timers are throttled to as little as one a minute. A worker's are not.

self.onmessage = ({ data: { id, ms } }) => setTimeout(() => postMessage(id), ms);
