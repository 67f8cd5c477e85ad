// Starts the page. Everything runs under one signal, which is aborted while the page is hidden, so it then uses no data.
import { byId, linkTo, reloadUnlessJustDone, setText, tell } from "./dom.js";
import { keepFrameCurrent, showSection } from "./frame.js";
import { askForLogin, pair } from "./login.js";
import { offerModes, openModeSheet } from "./mode.js";
import { logins, post } from "./requests.js";
import { station } from "./station.js";
import { restartable, sleep, spawn } from "./tasks.js";
import { showWall } from "./wall.js";
import { reasonOf } from "./words.js";

/** @type {Map<string, { load: () => Promise<{ show: View }>, tab: string, title?: string }>} */
const screens = new Map([
  ["live", { load: () => import("./live.js"), tab: "wall" }],
  ["activity", { load: () => import("./activity.js"), tab: "activity", title: "Activity" }],
  ["search", { load: () => import("./search.js"), tab: "activity", title: "Search" }],
  ["play", { load: () => import("./player.js"), tab: "activity" }],
  ["working", { load: () => import("./working.js"), tab: "working", title: "Is it working" }],
]);

/**
 * Why the form is shown, if the station has asked for a login.
 * @type {string | undefined}
 */
let whyLoggedOut;

/** A link that an app has cut short leads to the wall. */
function partsOfAddress() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** @param {AbortSignal} signal */
async function showScreen(signal) {
  const [name = "", ...parts] = partsOfAddress();
  const screen = screens.get(name);
  station.wantPictures(screen ? { cameras: [] } : {});
  const loading = screen?.load().catch(() => undefined);
  const state = await station.firstState(signal);
  const show = screen ? (await loading)?.show : showWall;
  signal.throwIfAborted();
  if (!show) return reloadOnceConnected(signal);
  showSection(screen ? name : "wall", screen?.tab ?? "wall");
  setText(byId("title"), screen?.title ?? state.station);
  if (name === "quiet") {
    history.replaceState(null, "", linkTo(""));
    openModeSheet(parts[0]);
  }
  return show(signal, parts);
}

/**
 * A browser never tries a module again once it has failed to load.
 * @param {AbortSignal} signal
 */
async function reloadOnceConnected(signal) {
  for (;;) {
    tell("This screen could not be loaded. Trying again…");
    await sleep(signal, 4000);
    if (station.isConnected) reloadUnlessJustDone();
  }
}

/** @param {AbortSignal} signal */
async function prepareForLater(signal) {
  await station.firstState(signal);
  await sleep(signal, 2000);
  await post(signal, "renew-login"); // A browser drops a cookie 400 days after it was last set.
  await Promise.all([...screens.values()].map((screen) => screen.load()));
}

/**
 * A station that has been upgraded has a new page.
 * @param {AbortSignal} signal
 */
function reloadWhenOutdated(signal) {
  const key = "reloaded for";
  station.onChange(signal, () => {
    const version = station.state?.page;
    if (!version || version === document.body.dataset.version || sessionStorage.getItem(key) === version) return;
    sessionStorage.setItem(key, version); // A proxy that keeps the old page must not cause a loop.
    location.reload();
  });
}

/** @param {AbortSignal} signal */
function showStation(signal) {
  // The screen says first which pictures it wants, so that the first request is the right one.
  addEventListener("hashchange", restartable(signal, showScreen), { signal });
  spawn(signal, station.follow(signal));
  keepFrameCurrent(signal);
  offerModes(signal);
  reloadWhenOutdated(signal);
  spawn(signal, prepareForLater(signal), () => {}); // What fails now is done at the next visit.
  byId("log-out").onclick = () =>
    spawn(signal, post(signal, "logout").then(() => logOut("")), (error) => tell(`Not logged out: ${reasonOf(error)}.`));
}

/** @param {AbortSignal} signal */
async function logIn(signal) {
  showSection("wall", "wall");
  byId("wall").hidden = byId("navigation").hidden = byId("connection").hidden = byId("alarm").hidden = true;
  setText(byId("title"), "Watchpost");
  await askForLogin(signal, whyLoggedOut ?? "");
  location.reload(); // This drops all that the page holds of the last user.
}

/** @param {AbortSignal} signal */
async function run(signal) {
  const code = /^#pair=(.+)/.exec(location.hash)?.[1];
  if (code) {
    const problem = await pair(signal, code).then(() => "", reasonOf);
    signal.throwIfAborted();
    location.replace(linkTo(""));
    if (problem) tell(`Not paired: ${problem}.`);
    else if (whyLoggedOut !== undefined || station.state) location.reload();
  }
  if (whyLoggedOut === undefined) showStation(signal);
  else await logIn(signal);
}

let visit = new AbortController();

function restart() {
  visit.abort();
  if (document.hidden) return;
  visit = new AbortController();
  spawn(visit.signal, run(visit.signal));
}

/** @param {string} why */
function logOut(why) {
  whyLoggedOut = why;
  station.forget();
  restart();
}

logins.addEventListener("logged-out", (event) => {
  logOut(station.state && event instanceof CustomEvent ? reasonOf(event.detail) : "");
});
addEventListener("hashchange", () => location.hash.startsWith("#pair=") && restart());
document.addEventListener("visibilitychange", restart);
addEventListener("pagehide", () => visit.abort());
addEventListener("pageshow", (event) => event.persisted && restart());
restart();
