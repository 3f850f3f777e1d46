// The webcam: opening it, naming what went wrong, and taking small JPEG frames from it.

const LONG_SIDE_PX = 320;
const JPEG_QUALITY = 0.7;
const TROUBLES = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotReadableError: "busy",
  AbortError: "busy",
};

export class Camera {
  #video;
  #onUnplugged;
  #canvas = document.createElement("canvas");
  #wakeLock;
  #attempt = 0;

  constructor(video, onUnplugged) {
    this.#video = video;
    this.#onUnplugged = onUnplugged;
    document.addEventListener("visibilitychange", () => this.#stayAwake());
  }

  get #track() {
    return this.#video.srcObject?.getVideoTracks()[0];
  }

  get isOpen() {
    return Boolean(this.#track);
  }

  get deviceId() {
    return this.#track?.getSettings().deviceId;
  }

  /** Resolves to the name of a trouble, or to nothing. */
  async open(deviceId) {
    this.close();
    if (!navigator.mediaDevices) return "insecure";
    const attempt = this.#attempt;
    try {
      // Exact, because Chromium prefers its own default to a mere wish.
      const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
      const video = { ...which, width: 640, height: 480, frameRate: 15 };
      const stream = await navigator.mediaDevices.getUserMedia({ video });
      // Closed while the browser was asking for permission: the light must not come on now.
      if (attempt !== this.#attempt) return stream.getTracks()[0].stop();
      this.#video.srcObject = stream;
    } catch (error) {
      if (attempt !== this.#attempt) return;
      const trouble = TROUBLES[error.name] ?? "missing";
      return trouble === "missing" && deviceId ? this.open() : trouble;
    }
    this.#track.addEventListener("ended", this.#onUnplugged);
    this.#video.play().catch(() => {}); // rejected when closed again before its first picture
    this.#stayAwake();
  }

  close() {
    this.#attempt++;
    this.#track?.stop();
    this.#video.srcObject = null;
    this.#wakeLock?.release();
  }

  async devices() {
    const all = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    return all.filter((device) => device.kind === "videoinput" && device.deviceId);
  }

  /** Null while there is no picture, as when iOS mutes a camera in the background. */
  frame() {
    const { videoWidth, videoHeight, readyState } = this.#video;
    if (!this.#track || this.#track.muted || readyState < 2 || !videoWidth) return null;
    const scale = Math.min(1, LONG_SIDE_PX / Math.max(videoWidth, videoHeight));
    const canvas = this.#canvas;
    canvas.width = Math.round(videoWidth * scale);
    canvas.height = Math.round(videoHeight * scale);
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(this.#video, 0, 0, canvas.width, canvas.height);
    // Not toBlob, which waits for idle time that a hidden tab may not get.
    const base64 = canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1];
    return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  }

  /** A phone beside the meeting must not fall asleep. The browser drops the lock on hiding. */
  async #stayAwake() {
    if (!this.isOpen || document.hidden) return;
    this.#wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }
}
