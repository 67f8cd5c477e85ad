// Review's cards, newest first.
import { CardItem, keepLoadingPictures } from "./card_item.js";
import { byId, find, setChildren, setText, tell } from "./dom.js";
import { get, post } from "./requests.js";
import { station } from "./station.js";
import { repeat, restartable, spawn } from "./tasks.js";
import { reasonOf } from "./words.js";

const cardsPerPage = 30;
const filters = find("#filters", HTMLFormElement);
let count = cardsPerPage;

/**
 * @param {AbortSignal} signal
 * @param {Card[]} cards
 */
export async function markSeen(signal, cards) {
  for (const camera of new Set(cards.map((card) => card.camera)))
    await post(signal, "seen", { camera, marks: cards.filter((card) => card.camera === camera).map((card) => card.mark) });
}

/** @type {Map<string, CardItem>} */
let items = new Map();

/**
 * A choice stays on offer while it is chosen.
 * @param {string} name
 * @param {string[]} choices
 */
function offer(name, choices) {
  const select = find(`[name=${name}]`, HTMLSelectElement, filters);
  for (const option of [...select.options]) {
    if (option.value && !option.selected && !choices.includes(option.value)) option.remove();
  }
  for (const choice of choices) {
    if (![...select.options].some((option) => option.value === choice)) select.add(new Option(choice, choice));
  }
  select.hidden = select.options.length <= (name === "camera" ? 2 : 1) && !select.value;
}

/** @param {AbortSignal} signal */
async function loadCards(signal) {
  const { days, camera, label, place, passage, unseen } = Object.fromEntries(new FormData(filters));
  /** @type {Activity} */
  const activity = await get(signal, "activity", {
    from: new Date(Date.now() - Number(days) * 86_400_000).toISOString(),
    cameras: camera ? [camera] : undefined,
    unseen: Boolean(unseen),
    ...{ label, place, passage, count },
  });
  const keyed = activity.cards.map((card) => /** @type {const} */ ([`${card.camera}/${card.mark}`, card]));
  items = new Map(keyed.map(([key, card]) => [key, items.get(key)?.update(card) ?? new CardItem(card)]));
  setChildren(byId("cards"), [...items.values()].map((item) => item.element));
  offer("camera", station.state?.cameras.map((one) => one.name) ?? []);
  offer("label", activity.labels);
  offer("place", activity.places);
  find("[name=passage]", HTMLElement, filters).hidden = activity.places.length === 0 && !passage;
  const isFiltered = [camera, label, place, passage, unseen].some(Boolean);
  const whyNone = isFiltered ? "Nothing fits these filters." : "Nothing has happened in this time.";
  setText(byId("activity-remark"), activity.total === 0 ? whyNone : "");
  byId("more-cards").hidden = activity.total <= activity.cards.length || activity.cards.length < count;
  byId("all-seen").hidden = activity.cards.every((card) => card.is_seen);
}

let access = "";

function dropCardsAtChangeOfAccess() {
  const present = JSON.stringify(station.state?.permissions);
  if (present === access) return;
  access = present;
  items.clear();
  byId("cards").replaceChildren();
}

/** @type {View} */
export async function show(signal) {
  /** @param {unknown} error */
  const tellFailure = (error) => setText(byId("activity-remark"), `The list is not up to date: ${reasonOf(error)}.`);
  if (items.size === 0) setText(byId("activity-remark"), "Loading…");
  const reload = restartable(signal, (run) => repeat(run, 10_000, () => loadCards(run), tellFailure));
  filters.onchange = () => {
    count = cardsPerPage;
    reload();
  };
  byId("more-cards").onclick = () => {
    count += cardsPerPage;
    reload();
  };
  byId("all-seen").onclick = () => {
    const marking = markSeen(signal, [...items.values()].map((item) => item.card));
    spawn(signal, marking.then(reload), (error) => tell(`The marks were not saved: ${reasonOf(error)}.`));
  };
  station.onChange(signal, dropCardsAtChangeOfAccess);
  await keepLoadingPictures(signal, () => [...items.values()]);
}
