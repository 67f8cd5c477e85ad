// Plays one of a camera's streams as near to live as it can, and knows when the frame on show was captured.
import { fromStationTime, now } from "./clock.js";
import { MediaBuffer, play, Unplayable } from "./media_buffer.js";
import { cameraRoute, partsOf, receive, urlOf } from "./requests.js";
import { station } from "./station.js";
import { childOf, every } from "./tasks.js";

/** A stream that is later than this, though its bytes keep coming, is too much for the link. */
const mostLagMs = 2000;
const startsWithinMs = 8000;
/** WebKit restarts its decoder at each change of speed. */
const canHurry = !navigator.vendor.startsWith("Apple");
/** WebKitGTK can hang if it seeks while fragments arrive. */
const canJump = canHurry || !navigator.platform.startsWith("Linux");
/** The player keeps this much in hand against jitter. It hurries if it has more, and jumps if it has much more. */
const seconds = { inHand: 0.2, hurryAbove: 0.45, jumpAbove: canHurry ? 1.2 : 0.8, restartAbove: 2.5, kept: 10 };
/** How much older than a frame at the station the frame on show may be, and still be live. */
const lastsMs = 1500;

export class TooSlow extends Unplayable {}

export class LiveVideo {
  /** Set if the browser cannot catch up from the stream's last keyframe, or once the link has proved too slow for that. */
  #waitsForKeyframe = !canJump;
  #video;
  /** @type {{ seconds: number, takenAt: number, isKeyframe: boolean }[]} */
  #frames = [];
  /** @type {Dated | undefined} */
  #onShow;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.#video = video;
  }

  /** Returns when the frame on show was captured, if there is one. */
  get onShow() {
    const video = this.#video;
    if (video.readyState < video.HAVE_CURRENT_DATA || video.seeking || video.error) return this.#onShow;
    const frame = this.#frames.filter((one) => one.seconds <= video.currentTime + 0.001).pop();
    // The newest frame may be on show while the element's time is still that of an older one, but never the reverse.
    if (frame) this.#onShow = { takenAt: frame.takenAt, lastsMs };
    return this.#onShow;
  }

  /** @param {CameraState} camera */
  isCurrent(camera) {
    return now() - (this.onShow?.takenAt ?? -Infinity) < lastsMs + camera.stale_after_ms;
  }

  clear() {
    this.#frames = [];
    this.#onShow = undefined;
    MediaBuffer.clear(this.#video);
  }

  /**
   * Plays until the stream ends or fails. Throws `Unplayable` if a smaller stream is the only remedy.
   * @param {AbortSignal} parent
   * @param {string} cameraId
   * @param {"main" | "sub"} stream
   */
  async run(parent, cameraId, stream) {
    const run = childOf(parent);
    /** @type {MediaBuffer | undefined} */
    let buffer;
    let [dueAt, lastBytesAt, flowingSince, workingAt] = [now(), -Infinity, now(), now()];
    let isGaining = false;
    const noteBytes = () => {
      if (now() - lastBytesAt > mostLagMs / 2) flowingSince = now();
      lastBytesAt = now();
    };
    const giveUp = (/** @type {string} */ why) => run.abort(new Unplayable(why));
    every(run.signal, 100, () => {
      buffer?.fitToParent();
      const isFlowing = now() - lastBytesAt < mostLagMs / 2 && now() - flowingSince > mostLagMs / 2;
      if (isFlowing && now() - dueAt > mostLagMs) run.abort(this.#errorForLag(isGaining));
      // A camera or a station that is away is no fault of this stream.
      const camera = station.camera(cameraId);
      if (!station.isConnected || !camera?.is_fresh || this.isCurrent(camera)) workingAt = now();
      if (now() - workingAt > startsWithinMs * (this.#waitsForKeyframe ? 3 : 1))
        giveUp(buffer ? "this browser does not keep up with it" : "the camera does not send it");
    });

    try {
      const url = urlOf(cameraRoute(cameraId, "fragments"), { stream, sound: !this.#video.muted, from_next_keyframe: this.#waitsForKeyframe });
      /** @type {AsyncGenerator<[Fragment, Uint8Array]>} */
      const parts = partsOf(receive(run.signal, url, 4000), noteBytes);
      for await (const [part, bytes] of parts) {
        if (part.unplayable) throw new Unplayable("this camera sends no video");
        if (part.due !== undefined) dueAt = fromStationTime(part.due);
        if (part.format) {
          this.clear();
          buffer = await MediaBuffer.open(run.signal, this.#video, part.format);
        }
        if (!buffer || bytes.length === 0) continue;
        this.#noteFrames(part);
        isGaining = (part.time_ms ?? 0) > 1.1 * (now() - flowingSince);
        await buffer.append(bytes);
        this.#keepUp(buffer, () => giveUp("this browser does not let video start"));
        await this.#dropPlayed(buffer);
      }
    } finally {
      run.abort();
    }
  }

  /** @param {boolean} isGaining Whether the video has come faster than it plays. */
  #errorForLag(isGaining) {
    if (!isGaining || this.#waitsForKeyframe) return new TooSlow("the connection is too slow for it");
    this.#waitsForKeyframe = true;
    return new Error("the last keyframe is too long ago");
  }

  /** @param {Fragment} part */
  #noteFrames({ captured, time_ms: timeMs, keyframe_ms: keyframeMs }) {
    if (captured === undefined || timeMs === undefined) return;
    const takenAt = fromStationTime(captured);
    if (keyframeMs !== undefined)
      this.#frames.push({ seconds: keyframeMs / 1000, takenAt: takenAt - (timeMs - keyframeMs), isKeyframe: true });
    this.#frames.push({ seconds: timeMs / 1000, takenAt, isKeyframe: false });
  }

  /**
   * @param {MediaBuffer} buffer
   * @param {() => void} onRefusal
   */
  #keepUp(buffer, onRefusal) {
    const video = this.#video;
    const newest = buffer.ranges.pop();
    if (!newest || video.seeking) return;
    const inHand = newest.to - video.currentTime;
    if (!canJump && inHand > seconds.restartAbove) throw new Error("the player has fallen behind");
    if (canJump && (video.currentTime < newest.from || inHand > seconds.jumpAbove))
      video.currentTime = Math.max(newest.from, newest.to - seconds.inHand);
    else if (canHurry && inHand > seconds.hurryAbove) video.playbackRate = 1.2;
    else if (canHurry && inHand < seconds.inHand * 1.5) video.playbackRate = 1;
    if (video.paused) play(video, onRefusal);
  }

  /** @param {MediaBuffer} buffer */
  async #dropPlayed(buffer) {
    const oldKeyframe = this.#frames.filter((one) => one.isKeyframe && one.seconds < this.#video.currentTime - seconds.kept).pop();
    if (!oldKeyframe || oldKeyframe === this.#frames[0]) return;
    this.#frames = this.#frames.slice(this.#frames.indexOf(oldKeyframe));
    await buffer.removeBefore(oldKeyframe.seconds - 0.2);
  }
}
