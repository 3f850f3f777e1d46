// What has happened in a lecture so far. Hearing of anything twice changes nothing.

export const BUCKET_S = 5;

export const answerAsPoints = (answer) => 25 * (answer - 1);

export class History {
  rows = []; // a row a bucket, and one without figures for each gap
  checkIns = [];
  markers = [];
  breaks = []; // [start, end], with no end while it lasts
  length = 0;
  #points = new Map();
  #alerts = new Map();

  get alerts() {
    return [...this.#alerts.values()];
  }

  /** A point is as in docs/protocol.md; `length` is how long the lecture has run. */
  add({ points, alerts, check_ins, markers, breaks }, length) {
    this.length = length;
    this.markers = markers ?? this.markers;
    this.breaks = breaks ?? this.breaks;
    for (const alert of alerts) {
      this.#alerts.set(`${alert.kind} ${alert.source} ${alert.raised_at}`, alert);
    }
    if (check_ins.length) {
      const byTime = new Map([...this.checkIns, ...check_ins].map((one) => [one.at, one]));
      this.checkIns = [...byTime.values()];
    }
    for (const [start, read, present, score, ...rest] of points) {
      const states = rest.slice(0, 4).map((level) => (level == null ? null : (100 * level) / 3));
      const [signals, margin] = [rest.slice(6, 10), rest[10]];
      this.#points.set(start, {
        start,
        read,
        present,
        score,
        states,
        signals,
        lost: signals[0],
        margin,
      });
    }
    if (points.length) this.rows = withGaps([...this.#points.values()]);
  }
}

/** Nothing is stored while nobody is present, and a line must not bridge that. */
function withGaps(points) {
  const rows = [];
  for (const point of points.sort((a, b) => a.start - b.start)) {
    const expected = rows.length ? rows.at(-1).start + BUCKET_S : point.start;
    if (point.start > expected) rows.push({ start: expected, read: 0, present: 0, score: null });
    rows.push(point);
  }
  return rows;
}
