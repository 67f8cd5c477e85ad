// Searches visits by time, camera and colour, and finds those that look alike.
import { CardItem, keepLoadingPictures } from "./card_item.js";
import { byId, find, make, setText } from "./dom.js";
import { get } from "./requests.js";
import { station } from "./station.js";
import { restartable } from "./tasks.js";
import { reasonOf } from "./words.js";

const colours = ["black", "grey", "white", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"];
const form = find("#search-form", HTMLFormElement);
/** @param {string} name */
const choice = (name) => find(`[name=${name}]`, HTMLSelectElement, form);
for (const colour of colours) {
  choice("upper").add(new Option(`Top or vehicle: ${colour}`, colour));
  choice("lower").add(new Option(`Bottom: ${colour}`, colour));
}

/** @type {CardItem[]} */
let items = [];
/** @type {Card | undefined} */
let like;
/** @type {number | null} */
let olderBefore = null;
let access = "";
let loadPage = () => {};

/** @param {Card} [example] */
function searchAfresh(example) {
  like = example;
  olderBefore = null;
  items = [];
  byId("found").replaceChildren();
  byId("older-found").hidden = true;
  byId("back-to-search").hidden = !like;
  for (const name of ["label", "upper", "lower"]) choice(name).disabled = Boolean(like);
  scrollTo(0, 0);
  loadPage();
}

/** @param {Card} card */
function elementOf(card) {
  const item = new CardItem({ ...card, is_seen: true });
  items.push(item);
  if (card.example) {
    const button = make("button", "", "More like this");
    button.onclick = () => searchAfresh(card);
    item.element.append(button);
  }
  return item.element;
}

/** @param {Card[]} cards */
function groupOf(cards) {
  const title = `Busy spell at ${cards[0]?.camera}, ${cards.length} visits`;
  const button = make("button", "", title);
  const element = make("li", "", button);
  button.onclick = () => element.replaceWith(...cards.map(elementOf));
  return element;
}

/** @param {FormDataEntryValue | undefined} day */
const startOf = (day) => new Date(`${day}T00:00`);

function remarkOnResult() {
  if (like) return "These look most alike. They are suggestions, and identify nobody.";
  if (byId("found").childElementCount === 0) return "No visit fits. Visits are found only where a model looks for objects.";
  return choice("upper").value || choice("lower").value ? "Visits with no colour, as under infrared, are listed too." : "";
}

/** @param {AbortSignal} signal */
async function search(signal) {
  setText(byId("search-remark"), "Searching…");
  const { first, last, camera, label, upper, lower } = Object.fromEntries(new FormData(form));
  const end = last ? startOf(last) : new Date();
  end.setDate(end.getDate() + 1);
  try {
    /** @type {Found} */
    const found = await get(signal, "search-groups", {
      from: (first ? startOf(first) : new Date(0)).toISOString(),
      to: new Date(olderBefore ?? end).toISOString(),
      cameras: camera ? [camera] : undefined,
      ...{ label, upper, lower, like: like?.example },
    });
    for (const group of found.groups) {
      const isFolded = group.length > 1 && found.groups.length > 1; // A lone group would hide the whole result.
      byId("found").append(...(isFolded ? [groupOf(group)] : group.map(elementOf)));
    }
    olderBefore = found.older_before;
    byId("older-found").hidden = olderBefore === null;
    setText(byId("search-remark"), remarkOnResult());
  } catch (error) {
    signal.throwIfAborted();
    setText(byId("search-remark"), `The search failed: ${reasonOf(error)}.`);
  }
}

/** @type {View} */
export async function show(signal) {
  /** @type {(() => void) | undefined} */
  let restart;
  loadPage = () => {
    if (restart) restart();
    else restart = restartable(signal, search);
  };
  form.onchange = () => searchAfresh(like);
  byId("back-to-search").onclick = () => searchAfresh();
  byId("older-found").onclick = loadPage;
  const followAccess = () => {
    const names = station.state?.cameras.map((camera) => camera.name) ?? [];
    const present = JSON.stringify([station.state?.permissions, names]);
    if (present === access) return;
    access = present;
    choice("camera").replaceChildren(new Option("All cameras", ""), ...names.map((name) => new Option(name, name)));
    searchAfresh();
  };
  followAccess();
  if (byId("found").childElementCount === 0 && !restart) searchAfresh(like);
  station.onChange(signal, followAccess);
  await keepLoadingPictures(signal, () => items);
}
