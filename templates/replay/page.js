// A step is four lists of lines: its caption and position, and then the same with the secrets.

const byId = (id) => document.getElementById(id);
const { lines, steps } = JSON.parse(byId("data").textContent);
const links = [...byId("moves").querySelectorAll("a")];
const end = steps.length - 1;
let at = 0;

function part(step, index) {
  const shift = byId("secrets")?.checked ? 2 : 0;
  return steps[step][index + shift].map((line) => lines[line]).join("\n");
}

// Only the list scrolls: scrollIntoView would move the board out of sight on a phone.
function keepInSight(link) {
  const list = byId("moves");
  const [outer, inner] = [list, link].map((element) => element.getBoundingClientRect());
  list.scrollTop += Math.min(0, inner.top - outer.top) || Math.max(0, inner.bottom - outer.bottom);
}

function show(step) {
  links[at].removeAttribute("aria-current");
  at = Math.max(0, Math.min(end, step));
  links[at].setAttribute("aria-current", "step");
  byId("caption").innerHTML = part(at, 0);
  byId("position").innerHTML = part(at, 1);
  byId("count").textContent = `${at} / ${end}`;
  byId("slider").value = at;
  // Not `disabled`, which would take the keyboard's focus away.
  for (const [id, edge] of [["first", 0], ["back", 0], ["forward", end], ["last", end]]) {
    byId(id).setAttribute("aria-disabled", String(at === edge));
  }
  keepInSight(links[at]);
}

const moves = {
  first: () => show(0),
  back: () => show(at - 1),
  forward: () => show(at + 1),
  last: () => show(end),
};
const keys = { Home: moves.first, ArrowLeft: moves.back, ArrowRight: moves.forward, End: moves.last };
const showLinked = () => show(parseInt(location.hash.slice(1), 10) || 0);

for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
links.forEach((link, step) => (link.onclick = () => show(step)));
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("secrets")?.addEventListener("change", () => {
  links.forEach((link, step) => (link.innerHTML = part(step, 0)));
  show(at);
});
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("hashchange", showLinked);
byId("controls").hidden = false;
showLinked();
