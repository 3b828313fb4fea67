const byId = (id) => document.getElementById(id);
const stops = JSON.parse(byId("data").textContent);
const sides = [...byId("sides").children];
const time = byId("time");
let side = 0;

function fill(id, lines) {
  const items = lines.map((line) => Object.assign(document.createElement("li"), { textContent: line }));
  byId(id).replaceChildren(...items);
}

function picture(id, view) {
  Object.assign(byId(id), { src: "data:image/png;base64," + view.png, alt: view.alt });
}

function show() {
  const stop = stops[time.value];
  byId("label").textContent = stop.label;
  picture("believed", stop.views[side]);
  picture("true", stop.views.at(-1));
  byId("true").hidden = side === sides.length - 1;
  fill("moments", stop.moments);
  fill("events", stop.views[side].events);
  sides.forEach((button, place) => button.setAttribute("aria-pressed", place === side));
}

time.max = stops.length - 1;
time.oninput = show;
byId("back").onclick = () => { time.stepDown(); show(); };
byId("forward").onclick = () => { time.stepUp(); show(); };
sides.forEach((button, place) => { button.onclick = () => { side = place; show(); }; });
show();
