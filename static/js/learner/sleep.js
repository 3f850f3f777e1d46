const worker = new Worker(new URL("alarm-worker.js", import.meta.url));
const sleepers = new Map();
let lastId = 0;

worker.onmessage = ({ data: id }) => {
  sleepers.get(id)();
  sleepers.delete(id);
};

/** Keeps time while the tab is behind the meeting. */
export function sleep(ms) {
  return new Promise((wake) => {
    sleepers.set(++lastId, wake);
    worker.postMessage({ id: lastId, ms });
  });
}
