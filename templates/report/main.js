// Joins the drawing, the panel and the keyboard. The address holds the selection, so Back and bookmarks work.

const byId = (id) => document.getElementById(id);
const model = buildModel(JSON.parse(byId("data").textContent));
const state = { scope: model.root, selected: null, highlighted: null, radius: null };

const actions = {
  select(node) {
    const onShow = drawing.boxes.some((box) => box.node === node);
    go(onShow ? state.scope : node.parent ?? node, node.parent ? node : null);
  },
  open(node) {
    if (node?.children.length) go(node, null);
  },
  highlight(node) {
    Object.assign(state, { highlighted: node, radius: node && radiusOf(node) });
    render();
  },
};
const panel = new Panel(byId("panel"), model, actions);
const drawing = new Drawing(byId("graph"), {
  onSelect: (box) => (box.node ? actions.select(box.node) : panel.showList("Not drawn", box.rest)),
  onOpen: (box) => actions.open(box.node),
});

function render() {
  const { scope, selected, highlighted } = state;
  drawing.show(scope, selected, state.radius);
  const steps = scope.trail().flatMap((node) => [" / ", button("link", node.name, () => go(node, null))]).slice(1);
  if (highlighted) steps.push(" · ", button("link", `blast radius of ${highlighted.name} ✕`, () => actions.highlight(null)));
  byId("trail").replaceChildren(...steps);
  const subject = selected ?? scope;
  if (subject === model.root) panel.showOverview(scope);
  else panel.showNode(subject, highlighted === subject);
}

function go(scope, selected) {
  const address = `#${new URLSearchParams({ in: scope.spelling, ...(selected && { at: selected.spelling }) })}`;
  history[scope === state.scope ? "replaceState" : "pushState"](null, "", address);
  Object.assign(state, { scope, selected });
  render();
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  state.selected = (address.get("at") && model.find(address.get("at"))) || null;
  state.scope = (address.has("in") ? model.find(address.get("in")) : state.selected?.parent) ?? model.root;
  render();
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  drawing.restyle();
}

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

byId("graph").addEventListener("keydown", (event) => {
  if (event.key in DIRECTIONS) {
    const box = drawing.beside(state.selected, DIRECTIONS[event.key]);
    if (box) actions.select(box.node);
  } else if (event.key === "Enter") {
    actions.open(state.selected);
  } else if (event.key === "Backspace" && state.scope.parent) {
    go(state.scope.parent, state.scope);
  } else {
    return;
  }
  event.preventDefault();
});
byId("graph").addEventListener("pointerdown", () => byId("graph").focus());

byId("search").addEventListener("input", ({ target }) => {
  if (!target.value.trim()) return render();
  const { nodes, notes } = search(model, target.value.trim());
  panel.showList("Matches", nodes, notes);
});
byId("search").addEventListener("keydown", (event) => {
  const first = byId("panel").querySelector("li button");
  if (event.key === "Enter" && event.target.value.trim()) first?.click();
  if (event.key === "ArrowDown") first?.focus();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") go(state.scope, null);
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
  byId("search").select();
});
addEventListener("popstate", followAddress);
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");

const unwell = (health) => model.notes.filter((note) => note.health === health).length;
document.title = `${model.project} · pmm report`;
byId("project").textContent = model.project;
byId("summary").textContent = `${counted(model.root.files, "file")} · ${counted(model.root.lines, "line")} · ` +
  `${counted(model.notes.length, "note")}: ${unwell("stale")} stale, ${unwell("changed")} to review`;
setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
followAddress();
