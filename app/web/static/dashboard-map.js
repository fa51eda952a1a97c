// The map's measure, level and chosen area. The server has already worked out every shade and text.

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const choice = { measure: null, level: "main" };
let pinned = null; // ids of areas
let hovered = null;
let requested = null; // the address of the finer layer, which changes with each batch

const areasOf = (layer) => [...layer.querySelectorAll("[data-id]")];
const shownLayer = () => main.querySelector(".layer:not([hidden])");
const legendOf = (layer) => layer?.querySelector(`[data-measure="${choice.measure}"]`);

async function loadFiner(finer) {
  const source = finer.dataset.source;
  if (requested === source) return;
  requested = source;
  try {
    const response = await fetch(source);
    if (!response.ok) throw new Error(response.statusText);
    finer.innerHTML = await response.text();
  } catch {
    requested = null;
    if (finer.firstChild) return;
    choice.level = "main";
  }
  draw();
}

function draw() {
  if (!byId("map")) return;
  const [coarse, finer] = [byId("main-layer"), byId("finer-layer")];
  if (!legendOf(coarse)) choice.measure = coarse.querySelector("[data-measure]").dataset.measure;
  // Reports are counted by ward alone.
  const wardsOnly = choice.measure === "reports";
  const level = wardsOnly ? "main" : choice.level;
  if (level === "finer") loadFiner(finer);
  const layer = level === "finer" && legendOf(finer) ? finer : coarse;
  for (const one of main.querySelectorAll(".layer")) one.hidden = one !== layer;
  for (const input of main.querySelectorAll("#map input")) {
    input.checked = input.value === (input.name === "level" ? level : choice.measure);
    input.disabled = input.value === "finer" && wardsOnly;
  }
  const legends = [...layer.querySelectorAll("[data-measure]")];
  const position = legends.indexOf(legendOf(layer));
  legends.forEach((legend, index) => (legend.hidden = index !== position));
  for (const one of byId("extremes").children) one.hidden = one.dataset.ranking !== choice.measure;
  for (const area of areasOf(layer)) {
    const shade = area.dataset.shades.split(" ")[position];
    if (area.getAttribute("class") !== shade) area.setAttribute("class", shade);
  }
  describe();
}

function findArea(layer, id) {
  return id === null ? null : layer.querySelector(`[data-id="${CSS.escape(id)}"]`);
}

function describe() {
  const layer = shownLayer();
  const area = findArea(layer, hovered ?? pinned);
  const [name, readout, link] = [byId("chosen-name"), layer.querySelector("dl"), byId("chosen-link")];
  name.hidden = readout.hidden = !area;
  byId("map-hint").hidden = byId("extremes").hidden = !!area;
  if (link) link.hidden = !area;
  byId("chosen").setAttribute("d", area?.getAttribute("d") ?? "");
  if (!area) return;
  const texts = area.dataset.texts.split("|");
  readout.querySelectorAll("dd").forEach((cell, index) => (cell.textContent = texts[index]));
  name.textContent = area.dataset.name;
  const ward = link && findArea(byId("main-layer"), area.dataset.ward);
  if (!ward) return;
  if (ward !== area) name.textContent = `${ward.dataset.name} · ${area.dataset.name}`;
  link.href = ward.dataset.link;
  link.textContent = link.dataset.text.replace("{place}", () => ward.dataset.name);
}

function centre(shape) {
  const { x, y, width, height } = shape.getBBox();
  return [x + width / 2, y + height / 2];
}

// The nearest area in a direction, or to the middle of the map if none is chosen yet.
function neighbour([dx, dy]) {
  const layer = shownLayer();
  const from = findArea(layer, pinned);
  const [x0, y0] = centre(from ?? layer.querySelector("svg"));
  let [best, least] = [from, Infinity];
  for (const area of areasOf(layer)) {
    const [x, y] = centre(area);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    const aside = Math.abs((x - x0) * dy + (y - y0) * dx);
    const distance = Math.hypot(ahead, 2 * aside);
    if ((ahead > 0 || !from) && distance < least) [best, least] = [area, distance];
  }
  return best;
}

main.addEventListener("change", ({ target }) => {
  if (!(target.name in choice)) return;
  if (target.name === "level") pinned = null;
  choice[target.name] = target.value;
  draw();
});

// Not pointerover, which a resting mouse fires too when the page scrolls beneath it.
main.addEventListener("pointermove", ({ target, pointerType }) => {
  const id = (pointerType === "mouse" && target.dataset.id) || null;
  if (id === hovered) return;
  hovered = id;
  describe();
});

main.addEventListener("click", ({ target }) => {
  if (!target.closest(".shapes")) return;
  pinned = target.dataset.id ?? null;
  if (hovered !== pinned) hovered = null;
  describe();
  byId("canvas").focus({ preventScroll: true, focusVisible: false });
  // A finger cannot hover, and on a phone the figures are under the map.
  if (pinned && !hovered) main.querySelector(".map-notes").scrollIntoView({ block: "nearest" });
});

main.addEventListener("keydown", (event) => {
  if (event.target.id !== "canvas" || event.altKey || event.metaKey) return;
  if (event.key === "Enter" && pinned) return byId("chosen-link")?.click();
  if (event.key === "Escape") pinned = null;
  else if (event.key in DIRECTIONS) pinned = neighbour(DIRECTIONS[event.key]).dataset.id;
  else return;
  event.preventDefault();
  hovered = null;
  describe();
  const readout = shownLayer().querySelector("dl");
  byId("map-speech").textContent = pinned ? `${byId("chosen-name").innerText}. ${readout.innerText}` : "";
});

main.addEventListener("updated", draw);
draw();
