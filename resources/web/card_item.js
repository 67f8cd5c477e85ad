// One card in a list. Its picture is fetched only once it is near the screen.
import { linkTo, make } from "./dom.js";
import { get } from "./requests.js";
import { station } from "./station.js";
import { sleep } from "./tasks.js";
import { timeInWords } from "./words.js";

const thumbnailSize = [240, 160];

export class CardItem {
  #image = make("img");
  #words = make("div");
  #link = make("a", "", this.#image, this.#words);
  #shownPicture = "";
  element = make("li", "", this.#link);

  /** @param {Card} card */
  constructor(card) {
    this.card = card;
    this.#image.alt = "";
    this.#show();
  }

  /** @param {Card} card */
  update(card) {
    if (JSON.stringify(card) === JSON.stringify(this.card)) return this;
    this.card = card;
    this.#show();
    return this;
  }

  #show() {
    const { card } = this;
    this.#link.href = linkTo("play", card.camera_id, card.from);
    this.#link.className = `card ${card.kind} ${card.is_seen ? "" : "is-new"}`;
    this.#image.hidden = card.kind === "outage";
    this.#words.replaceChildren(
      make("strong", "", card.title),
      make("p", "quiet", [card.camera, timeInWords(card.from), card.is_seen ? "" : "new"].filter(Boolean).join(" · ")),
      make("p", "quiet", card.detail),
      make("p", "quiet", card.alerts),
    );
  }

  get needsPicture() {
    const { top, bottom } = this.element.getBoundingClientRect();
    const isNearScreen = bottom > 0 && top < 1.5 * innerHeight;
    return isNearScreen && !this.#image.hidden && this.#shownPicture !== JSON.stringify(this.card.picture);
  }

  /** @param {AbortSignal} signal */
  async loadPicture(signal) {
    const { camera, picture } = this.card;
    const { snapshot, time, part } = picture;
    /** @type {Promise<string | null>} */
    const loading = snapshot
      ? get(signal, "thumbnail", { snapshot, part, size: thumbnailSize })
      : get(signal, "frame", { camera, time, part, box: thumbnailSize, local_only: true }).then((frame) => frame.picture);
    const jpeg = await loading.catch(() => null); // A card whose picture was deleted still plays, or says why not.
    signal.throwIfAborted();
    if (jpeg || station.isConnected) this.#shownPicture = JSON.stringify(picture);
    if (jpeg) this.#image.src = `data:image/jpeg;base64,${jpeg}`;
  }
}

/**
 * @param {AbortSignal} signal
 * @param {() => CardItem[]} shownItems
 */
export async function keepLoadingPictures(signal, shownItems) {
  const atOnce = 3;
  for (;;) {
    const waiting = shownItems().filter((item) => item.needsPicture).slice(0, atOnce);
    await Promise.all(waiting.map((item) => item.loadPicture(signal)));
    if (waiting.length === 0 || !station.isConnected) await sleep(signal, 200);
  }
}
