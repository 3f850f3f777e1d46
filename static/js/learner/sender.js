// Sends frames one at a time, at the pace that the server's answers set.

import { sleep } from "./sleep.js";

const ANSWER_TIMEOUT_MS = 5000;
const NO_PICTURE_RETRY_MS = 300;

export class Sender {
  #socket;
  #camera;
  #isResting;
  #onAnswer;
  #run = 0;

  constructor(socket, camera, isResting, onAnswer) {
    this.#socket = socket;
    this.#camera = camera;
    this.#isResting = isResting;
    this.#onAnswer = onAnswer;
  }

  async start() {
    const run = ++this.#run;
    let intervalMs = 1000;
    while (run === this.#run) {
      const sentAt = performance.now();
      const isResting = this.#isResting();
      const jpeg = !isResting && this.#camera.frame();
      const answer = jpeg ? await this.#send(jpeg) : { status: isResting ? "break" : "no_picture" };
      if (run !== this.#run) return;
      this.#onAnswer(answer ?? { status: "no_answer" });
      if (answer?.interval) intervalMs = 1000 * answer.interval;
      await sleep(jpeg ? sentAt + intervalMs - performance.now() : NO_PICTURE_RETRY_MS);
    }
  }

  stop() {
    this.#run++;
  }

  /** Volatile, so that frames are dropped while offline instead of flooding in afterwards. */
  #send(jpeg) {
    const answer = this.#socket.volatile.timeout(ANSWER_TIMEOUT_MS).emitWithAck("frame", jpeg);
    return Promise.race([answer.catch(() => null), sleep(ANSWER_TIMEOUT_MS)]);
  }
}
