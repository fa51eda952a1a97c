// "Find my precinct": a map to drag, pinch and tap. Nothing about it is sent anywhere.

const TAP = 8; // pixels that a thumb may slip and still be tapping
const THUMB = 11; // precincts with less room than this, in pixels, are too small to aim at
const HALF_LETTER = 4, LINE = 14; // of a label, in pixels

function drawn(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function showMap(map, drawing, onPick) {
  const view = map.querySelector(".view"), status = map.querySelector(".picked");
  const precinctOf = new Map(drawing.precincts.map((one) => [drawn("path", { d: one.path }), one]));
  const svg = drawn("svg", { "aria-hidden": true }, [
    drawn("g", { class: "precincts" }, [...precinctOf.keys()]),
    drawn("path", { class: "wards", d: drawing.wards.map((ward) => ward.path).join("") }),
  ]);
  const names = Object.assign(document.createElement("div"), { className: "names", ariaHidden: true });
  view.replaceChildren(svg, names);
  status.textContent = "";

  const bare = (ward) => ward.replace(/^0+(?=.)/, "");
  const rooms = drawing.precincts.map((one) => one.label[2]).sort((a, b) => a - b);
  const usualRoom = rooms[rooms.length >> 1] || 1;
  // The drawing's point at the middle of the view, and pixels to a unit of the drawing.
  let x = drawing.width / 2, y = drawing.height / 2, scale = 0;

  function draw() {
    const { clientWidth: width, clientHeight: height } = view;
    if (!width) return;
    const whole = 0.96 * Math.min(width / drawing.width, height / drawing.height);
    scale = Math.max(whole, Math.min(scale, 100 / usualRoom));
    x = Math.max(0, Math.min(x, drawing.width));
    y = Math.max(0, Math.min(y, drawing.height));
    const left = x - width / 2 / scale, top = y - height / 2 / scale;
    svg.setAttribute("viewBox", `${left} ${top} ${width / scale} ${height / scale}`);
    const close = usualRoom * scale >= THUMB;
    svg.classList.toggle("far", !close);
    const taken = [];
    const labels = (close ? drawing.precincts : drawing.wards).flatMap((place) => {
      const across = (place.label[0] - left) * scale, down = (place.label[1] - top) * scale;
      const text = close && drawing.wards.length > 1 ? `${bare(place.ward)}-${place.name}` : place.name;
      const half = text.length * HALF_LETTER;
      const fits = place.label[2] * scale > (close ? 11 : 7);
      if (!fits || across < half || across > width - half || down < LINE / 2 || down > height - LINE / 2) return [];
      if (taken.some((one) => Math.abs(one.across - across) < one.half + half && Math.abs(one.down - down) < LINE)) return [];
      taken.push({ across, down, half });
      const label = document.createElement("span");
      label.textContent = text;
      label.style.transform = `translate(${across}px, ${down}px) translate(-50%, -50%)`;
      return label;
    });
    names.replaceChildren(...labels);
  }

  function middle() {
    const box = view.getBoundingClientRect();
    return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  }

  function pan(across, down) {
    x -= across / scale;
    y -= down / scale;
  }

  // What is under `at` stays under it.
  function zoom(factor, at = middle()) {
    const across = at.clientX - middle().clientX, down = at.clientY - middle().clientY;
    pan(-across, -down);
    scale = Math.min(scale * factor, Math.max(scale, 100 / usualRoom));
    pan(across, down);
    draw();
  }

  function tap(at) {
    const path = document.elementsFromPoint(at.clientX, at.clientY).find((one) => precinctOf.has(one));
    const precinct = precinctOf.get(path);
    if (!precinct) return;
    if (usualRoom * scale < THUMB) return zoom(3, at);
    svg.querySelector(".chosen")?.classList.remove("chosen");
    path.classList.add("chosen");
    const ward = status.dataset.ward.replace("{}", () => bare(precinct.ward));
    status.textContent = `${ward} · ${status.dataset.precinct.replace("{}", () => precinct.name)}`;
    map.querySelector(".done").hidden = false;
    map.querySelector(".done").scrollIntoView({ block: "nearest" });
    onPick(precinct);
  }

  const fingers = new Map();
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  let tapping = null;
  view.addEventListener("pointerdown", (event) => {
    view.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    tapping = fingers.size === 1 ? event : null;
  });
  view.addEventListener("pointermove", (event) => {
    const before = fingers.get(event.pointerId);
    if (!before || (tapping && apart(tapping, event) < TAP)) return;
    tapping = null;
    fingers.set(event.pointerId, event);
    const other = [...fingers.values()].find((finger) => finger !== event);
    if (other) {
      const between = (axis) => (event[axis] + other[axis]) / 2;
      pan((event.clientX - before.clientX) / 2, (event.clientY - before.clientY) / 2);
      zoom(apart(event, other) / (apart(before, other) || 1), { clientX: between("clientX"), clientY: between("clientY") });
    } else {
      pan(event.clientX - before.clientX, event.clientY - before.clientY);
      draw();
    }
  });
  view.addEventListener("pointerup", (event) => fingers.delete(event.pointerId) && tapping && tap(event));
  view.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  view.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(2 ** (-Math.max(-100, Math.min(event.deltaY, 100)) / 200), event);
  }, { passive: false });
  view.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) pan(step[0] * 24, step[1] * 24);
    else if (factor) zoom(factor);
    else if (event.key === "Enter" || event.key === " ") tap(middle());
    else return;
    event.preventDefault();
    draw();
  });
  for (const button of map.querySelectorAll("[data-zoom]")) button.onclick = () => zoom(+button.dataset.zoom);
  new ResizeObserver(draw).observe(view);
  draw();
  map.scrollIntoView({ block: "nearest" });
}
