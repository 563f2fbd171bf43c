// Joins the drawing, the panel and the keyboard. The address holds the selection, so Back and bookmarks work.

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const model = new Model(JSON.parse(byId("data").textContent ?? ""));

/** @type {{ scope: TreeNode, selected: TreeNode | null, highlighted: TreeNode | null, radius: Set<TreeNode> | null }} */
const state = { scope: model.root, selected: null, highlighted: null, radius: null };

/** @type {Actions} */
const actions = {
  select(node) {
    if (!node.parent) go(node, null);
    else go(drawing.placeOf(node) >= 0 ? state.scope : node.parent, node);
  },
  open(node) {
    if (node?.children.length) go(node, null);
  },
  highlight(node) {
    state.highlighted = node;
    state.radius = node && radiusOf(node);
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
  if (subject === model.root) panel.showOverview();
  else panel.showNode(subject, highlighted === subject);
}

/** @param {TreeNode} scope @param {TreeNode | null} selected */
function go(scope, selected) {
  const address = `#${new URLSearchParams({ in: scope.spelling, ...(selected && { at: selected.spelling }) })}`;
  if (scope === state.scope) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  state.scope = scope;
  state.selected = selected;
  render();
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [scope, selected] = [address.get("in"), address.get("at")];
  state.selected = (selected && model.find(selected)) || null;
  state.scope = (scope === null ? state.selected?.parent : model.find(scope)) ?? model.root;
  render();
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  drawing.restyle();
}

function showSummary() {
  /** @param {Health} health */
  const count = (health) => model.notes.filter((note) => note.health === health).length;
  const notes = `${counted(model.notes.length, "note")}: ${count("stale")} stale, ${count("changed")} to review`;
  document.title = `${model.project} · pmm report`;
  byId("project").textContent = model.project;
  byId("summary").textContent = [counted(model.root.files, "file"), counted(model.root.lines, "line"), notes].join(" · ");
}

byId("graph").addEventListener("keydown", (event) => {
  if (event.key in DIRECTIONS) {
    const node = drawing.beside(state.selected, DIRECTIONS[event.key]);
    if (node) actions.select(node);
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

searchBox.addEventListener("input", () => {
  const query = searchBox.value.trim();
  if (!query) return render();
  const { nodes, notes } = model.search(query);
  panel.showList("Matches", nodes, notes);
});
searchBox.addEventListener("keydown", (event) => {
  const first = byId("panel").querySelector("li")?.querySelector("button");
  if (event.key === "Enter" && searchBox.value.trim()) first?.click();
  if (event.key === "ArrowDown") first?.focus();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") go(state.scope, null);
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
  searchBox.select();
});
addEventListener("popstate", followAddress);
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");

showSummary();
setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
followAddress();
