// Keeps the widget current, and says so when it cannot.

const EVERY = 5000, PATIENCE = 10000, FAILURES = 3;
let shown, failures = 0;

async function refresh() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE) });
    const html = await response.text();
    if (html !== shown) {
      const live = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
      document.querySelector("#live").replaceChildren(...live.childNodes);
    }
    [shown, failures] = [html, 0];
  } catch {
    if (++failures < FAILURES) return;
    shown = null;
    document.querySelector("#current")?.remove();
    document.querySelector("#delayed")?.removeAttribute("hidden");
  }
}

setTimeout(async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, EVERY);
}, EVERY);
