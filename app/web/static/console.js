// Conveniences for the console. All but choosing a dot on the plot can be done without them.
"use strict";

const byId = (id) => document.getElementById(id);
const POLL_MILLISECONDS = 5000;

// Gives null when offline. Being sent to sign in is followed in the window itself.
async function fetchPage(address) {
  try {
    const response = await fetch(address);
    if (response.redirected) location.reload();
    if (!response.ok || response.redirected) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

// The figures refresh themselves. The cases never move under a thumb: a button offers the new ones.
function watchQueue() {
  const shown = byId("status").dataset.queue;
  async function poll() {
    if (!document.hidden) {
      const page = await fetchPage(location.href);
      byId("offline").hidden = page !== null;
      if (page) {
        const status = page.getElementById("status");
        if (!byId("status").contains(document.activeElement)) byId("status").replaceWith(status);
        byId("changed").hidden = status.dataset.queue === shown;
        document.title = page.title;
      }
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

// The nearest dot is chosen, since a fingertip covers several.
function selectDots() {
  const plot = byId("plot");
  const dots = [...plot.querySelectorAll("[data-report]")];
  plot.querySelector(".chart").addEventListener("click", async (event) => {
    const distances = dots.map((dot) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
    });
    const dot = dots[distances.lastIndexOf(Math.min(...distances))];
    if (!dot) return;
    plot.querySelector(".chosen")?.classList.remove("chosen");
    dot.classList.add("chosen");
    const page = await fetchPage(plot.dataset.reports + dot.dataset.report);
    if (!dot.classList.contains("chosen")) return;
    const card = page?.querySelector(".case");
    for (const back of card?.querySelectorAll("[name=back]") ?? []) back.value = plot.dataset.back;
    byId("selected").replaceChildren(card ?? "That report could not be loaded. Try again.");
    byId("selected").scrollIntoView({ block: "nearest" });
  });
}

// Enter moves on, as in a spreadsheet, and from a number it skips to the next row's precinct.
function stepThroughSheet() {
  const inputs = [...byId("sheet").querySelectorAll("input:not([type=hidden])")];
  inputs.forEach((input, index) => {
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      const step = { number: 3, time: 2 }[input.name.split("-")[0]] ?? 1;
      (inputs[index + step] ?? byId("sheet").querySelector("button")).focus();
    });
  });
}

function enable(button, action) {
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", action);
}

// A double tap would send an act twice, and the second would be refused.
let lastSent = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.timeStamp - lastSent < 1000) event.preventDefault();
  else lastSent = event.timeStamp;
});

if (byId("status")) watchQueue();
if (byId("plot")) selectDots();
if (byId("sheet")) stepThroughSheet();
enable(byId("print"), () => print());
enable(navigator.clipboard && byId("copy"), async () => {
  await navigator.clipboard.writeText(byId("secret").textContent);
  byId("copy").textContent = "Copied";
});
