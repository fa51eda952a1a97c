// Keeps an election's page up to date in place, and sorts its table.

const POLL_MS = 3000;
const PATIENCE_MS = 8000;
const main = document.querySelector("main");
const offline = document.getElementById("offline");
const following = document.getElementById("following");

let sorting = null; // the reader's choice: a heading's id, and 1 or -1
let shownHtml = null;
let freshAt = Date.now();
let polling = false;

function sortTable(root) {
  const heading = sorting && root.querySelector(`#${sorting.id}`);
  if (!heading) return;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sorting.direction > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const value = (row, column = heading.cellIndex) => parseFloat(row.cells[column].dataset.value);
  const unknownLast = (a, b) => isNaN(value(a)) - isNaN(value(b));
  const byValue = (a, b) => sorting.direction * (value(a) - value(b));
  const byName = (a, b) => value(a, 0) - value(b, 0);
  body.append(...[...body.rows].sort((a, b) => unknownLast(a, b) || byValue(a, b) || byName(a, b)));
}

main.addEventListener("click", ({ target }) => {
  const heading = target.closest("#areas thead th");
  if (!heading) return;
  const first = heading.cellIndex ? -1 : 1;
  const direction = { ascending: -1, descending: 1 }[heading.getAttribute("aria-sort")] ?? first;
  sorting = { id: heading.id, direction };
  sortTable(main);
});

// Changes only what differs, so that focus, open details and inner scrolling survive.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.hasAttribute("data-keep")) return;

  const kind = (element) => `${element.nodeName}#${element.id}`;
  const spare = {};
  for (const child of old.children) (spare[kind(child)] ??= []).push(child);
  const pairs = [...fresh.childNodes].map((node) => [spare[kind(node)]?.shift(), node]);
  const kept = new Set(pairs.map(([element]) => element));
  for (const node of [...old.childNodes]) if (!kept.has(node)) node.remove();
  let next = old.firstChild;
  for (const [element, node] of pairs) {
    if (element && element === next) next = next.nextSibling;
    else old.insertBefore(element ?? node, next);
    if (element) morph(element, node);
  }
}

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  const landmarks = main.querySelectorAll("section[id], #figures, #table-frame");
  const anchor = scrollY > 0 && [...landmarks].findLast((one) => top(one) < innerHeight / 2);
  const before = anchor && top(anchor);
  sortTable(page);
  morph(main, page.querySelector("main"));
  document.title = page.title;
  main.dispatchEvent(new Event("updated"));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (anchor?.isConnected && top(anchor) !== before) scrollBy(0, top(anchor) - before);
}

function top(element) {
  return element.getBoundingClientRect().top;
}

function showConnection() {
  const seconds = (Date.now() - freshAt) / 1000;
  const lost = seconds * 1000 > PATIENCE_MS;
  const [size, unit] = seconds < 60 ? [5, "second"] : seconds < 7200 ? [60, "minute"] : [3600, "hour"];
  const count = Math.floor(seconds / size) * (unit === "second" ? size : 1);
  const age = new Intl.RelativeTimeFormat(document.documentElement.lang).format(-count, unit);
  const text = lost ? offline.dataset.text.replace("{age}", age) : "";
  if (offline.textContent !== text) offline.textContent = text;
  document.body.classList.toggle("offline", lost);
}

async function poll() {
  if (polling || document.hidden || !following.checked) return;
  polling = true;
  try {
    // The browser revalidates its copy, so an unchanged page costs only a 304.
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(location.href, { cache: "no-cache", signal });
    if (response.ok && following.checked) {
      const html = await response.text();
      if (html !== shownHtml) show(html);
      shownHtml = html;
      // A CDN that has lost the site goes on serving its last copy, and says how old that is.
      freshAt = Date.now() - 1000 * response.headers.get("age");
    }
  } catch {
    // The page stays as it is, and soon says how old it is.
  }
  polling = false;
  showConnection();
}

setInterval(poll, POLL_MS);
document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
following.addEventListener("change", poll);
