// The form works without this. With it the time stays current, precincts can be picked from a list
// or a map, and a report outlives a bad connection.

const $ = (selector) => document.querySelector(selector);
const FORM = location.pathname.replace(/\/report\/[\w-]{32}$/, "/report");
const [UNSENT, LINK] = [`unsent ${FORM}`, `link ${FORM}`];
const PATIENCE = 12000;

// Storage may be switched off. A report then lasts as long as the page.
function stored(area, name, value) {
  try {
    if (value === undefined) return JSON.parse(window[area].getItem(name));
    if (value === null) window[area].removeItem(name);
    else window[area].setItem(name, JSON.stringify(value));
  } catch {}
  return null;
}

// Sending. The same fields go every time, with the key by which the server knows a repeat.

let unsent = null, sending = false, timer, pause = 1000;

function hold(state) {
  for (const control of document.querySelectorAll("main :is(input, select, button)")) {
    control.disabled = control.id !== "send" || state === "sending";
  }
  $("#finder").hidden = state === "waiting" || $("#finder").hidden;
  $("#send").textContent = $("#send").dataset[state];
  if (state === "waiting" && $("#waiting").hidden) {
    $("#waiting").hidden = false;
    $("#send").scrollIntoView({ block: "nearest" });
  }
}

async function send() {
  if (!unsent || sending) return;
  clearTimeout(timer);
  sending = true;
  hold("sending");
  const abort = new AbortController();
  const limit = setTimeout(() => abort.abort(), PATIENCE);
  try {
    const body = new URLSearchParams(unsent);
    const response = await fetch($("#report").action, { method: "POST", body, signal: abort.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy's error, or a Wi-Fi sign-in page, is no answer.
    if (response.status >= 500 || !page.querySelector("main#main")) throw new Error();
    unsent = null;
    // A report with an open question stays kept, to be asked again after a reload.
    if (!page.querySelector("#question")) stored("localStorage", UNSENT, null);
    document.title = page.title;
    $("main").replaceWith(page.querySelector("main"));
    scrollTo(0, 0);
    enhance();
    $("[autofocus]")?.focus();
  } catch {
    hold("waiting");
    pause = Math.min(pause * 2, 30000);
    timer = setTimeout(send, pause * (0.5 + Math.random() / 2));
  } finally {
    clearTimeout(limit);
    sending = false;
  }
}

function resume() {
  unsent = $("#report[data-kept]") && stored("localStorage", UNSENT);
  if (!unsent) return;
  $("#in-person").checked = true;
  for (const name of ["ward", "precinct", "time", "number"]) $(`#${name}`).value = unsent[name];
  send();
}

addEventListener("online", send);
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-kept]")) return;
  event.preventDefault();
  if (!unsent) {
    unsent = Object.fromEntries(new FormData(event.target));
    unsent.time = unsent.time.trim() || now?.() || "";
    stored("localStorage", UNSENT, unsent);
  }
  send();
});

// The keypad's "next" key arrives as Enter, which would send a half-filled form.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input:is(#ward, #precinct)")) return;
  event.preventDefault();
  $(event.target.id === "ward" ? "#precinct" : "#number").focus();
});

// The time: the election's own, counted on from the page's, until the voter touches it.

let now = null;

function keepTime(field) {
  const loaded = Date.now(), twelveHour = field.value.endsWith("M");
  now = () => {
    const second = +field.dataset.second + ((Date.now() - loaded) / 1000) * field.dataset.speed;
    const hour = Math.floor(second / 3600) % 24, minute = `${Math.floor(second / 60) % 60}`.padStart(2, "0");
    return twelveHour
      ? `${hour % 12 || 12}:${minute} ${hour < 12 ? "AM" : "PM"}`
      : `${`${hour}`.padStart(2, "0")}:${minute}`;
  };
  const ticking = setInterval(() => unsent || (field.value = now()), 1000);
  for (const touch of ["focus", "input"]) field.addEventListener(touch, () => clearInterval(ticking));
}

// Lists of named precincts, for the ward that is chosen.

let places;

async function listPrecincts(field) {
  places ??= fetch(field.dataset.places).then((response) => response.json());
  const lists = await places.catch(() => void (places = undefined));
  const bare = (ward) => ward.trim().replace(/^0+(?=.)/, "");
  const list = Object.entries(lists ?? {}).find(([ward]) => bare(ward) === bare($("#ward").value))?.[1];
  const old = $("#precinct"), control = document.createElement(list ? "select" : "input");
  if (old.disabled || (!list && old.matches("input"))) return;
  control.id = control.name = "precinct";
  if (list) {
    control.append(new Option(field.dataset.choose, ""), ...list.map(([id, name]) => new Option(name, id)));
    if (list.some(([id]) => id === old.value)) control.value = old.value;
  }
  // What the voter has begun to type is theirs.
  if (old.matches("input") && old.value && !control.value) return;
  const focused = document.activeElement === old;
  old.replaceWith(control);
  if (focused) control.focus();
}

async function fillPlace({ ward, id, name }) {
  const wardField = $("#ward"), listed = $("[data-places]");
  wardField.value = wardField.matches("select") ? ward : ward.replace(/^0+(?=.)/, "");
  if (listed) {
    $("#precinct").value = "";
    await listPrecincts(listed);
  }
  $("#precinct").value = listed ? id : name;
}

async function openMap(finder) {
  const map = finder.querySelector(".map"), status = map.querySelector(".picked");
  if (!finder.open || map.querySelector("svg")) return;
  map.hidden = false;
  status.textContent = status.dataset.loading;
  try {
    const [script, response] = await Promise.all([import(finder.dataset.script), fetch(finder.dataset.map)]);
    script.showMap(map, await response.json(), fillPlace);
  } catch {
    status.textContent = status.dataset.failed;
  }
}

function enhance() {
  const time = $("#time"), listed = $("[data-places]"), finder = $("[data-map]");
  time?.addEventListener("focus", () => time.select());
  if (time?.dataset.second) keepTime(time);
  if (listed) $("#ward").addEventListener("input", () => listPrecincts(listed));
  finder?.addEventListener("toggle", () => openMap(finder));
  $(".done")?.addEventListener("click", () => {
    finder.open = false;
    $("#number").focus();
  });
  // One tap fewer: "Yes" opens the keypad at the first empty field. Arrow keys have no detail.
  $("#in-person")?.addEventListener("click", (event) => {
    if (event.detail) ["#ward", "#precinct", "#number"].map($).find((field) => !field.value)?.focus();
  });

  if ($("#private-link")) stored("sessionStorage", LINK, $("#private-link").href);
  if ($("#withdrawn")) stored("sessionStorage", LINK, null);
  if ($("#earlier") && stored("sessionStorage", LINK)) {
    $("#earlier a").href = stored("sessionStorage", LINK);
    $("#earlier").hidden = false;
  }
  for (const button of document.querySelectorAll("[data-share]")) {
    button.hidden = !navigator.share;
    button.onclick = () => navigator.share({ text: button.dataset.text, url: button.dataset.share }).catch(() => {});
  }
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.hidden = !navigator.clipboard;
    button.onclick = async () => {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.textContent = button.dataset.copied;
    };
  }
}

enhance();
resume();
