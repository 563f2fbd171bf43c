// The parts of one node as boxes, users above what they use. Cytoscape.js draws labels on a canvas, so as text.

const BOX = { width: 172, height: 54, across: 212, down: 122 };
const ARROWS_PER_BOX = 2;
const NEGLIGIBLE = 0.01; // Of the heaviest arrow.

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function drawingStyle() {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const centred = { label: "data(label)", "text-valign": "center", "font-family": "system-ui, sans-serif" };
  return Object.entries({
    ".box": {
      ...centred, shape: "round-rectangle", width: BOX.width, height: BOX.height, "text-wrap": "wrap",
      "font-size": 14, "line-height": 1.3, color: colour("text"), "background-color": colour("box"),
      "background-opacity": 0.82, "border-width": 1, "border-color": colour("box-edge"),
    },
    ".minor": { "background-color": colour("minor"), "border-color": colour("rule"), color: colour("soft") },
    ".bare": { "border-width": 2.5, "border-style": "dashed", "border-color": colour("bare") },
    ".hit": { "background-color": colour("hit"), color: colour("text") },
    ".chosen": { "border-width": 3, "border-style": "solid", "border-color": colour("accent") },
    ".pin": {
      ...centred, shape: "round-rectangle", width: 38, height: 20, "font-size": 12, "font-weight": "bold",
      color: colour("on-pin"), events: "no", "z-index": 2,
    },
    ...Object.fromEntries(HEALTH.map((health) => [`.${health}`, { "background-color": colour(health) }])),
    edge: {
      width: "data(width)", "curve-style": "bezier", "target-arrow-shape": "triangle", opacity: 0.55, events: "no",
      "line-color": colour("arrow"), "target-arrow-color": colour("arrow"),
    },
    "edge.out": { opacity: 0.9, "line-color": colour("accent"), "target-arrow-color": colour("accent") },
    "edge.in": { opacity: 0.9, "line-color": colour("changed"), "target-arrow-color": colour("changed") },
  }).map(([selector, style]) => ({ selector, style }));
}

function boxLabel(box, scope, hits) {
  const node = box.node;
  let name = `${box.rest?.length} more`;
  if (node) {
    const outer = scope.isSymbol ? scope.name : node.isSymbol ? "" : scope.path;
    const whole = node.isSymbol ? node.name : node.path + (node.kind === "folder" ? "/" : "");
    name = whole.slice(outer && outer.length + 1).replace(/\s+/g, " ");
  }
  const files = box.nodes.filter((inner) => inner.kind === "file").length;
  const size = node && node.kind !== "folder" ? counted(node.lines, "line") : files ? counted(files, "file") : "symbols";
  if (name.length > 21) name = name.includes("/") ? `…${name.slice(-20)}` : `${name.slice(0, 20)}…`;
  return `${name}\n${hits ? `${hits.toLocaleString("en")} affected` : size}`;
}

/** Rows by how far a box is a user rather than used; within a row, each box near those it has arrows with. */
function arrange(boxes, counts, arrows, columns) {
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const height = boxes.map((_, index) => {
    const [out, into] = [sum(counts[index]), sum(counts.map((row) => row[index]))];
    return out + into === 0 ? 2 : (into + 1) / (out + into + 2);
  });
  const order = boxes.map((_, index) => index).sort((a, b) => height[a] - height[b]);
  const rows = [];
  while (order.length) rows.push(order.splice(0, columns));
  const place = (row, level) => row.forEach((index, column) => {
    // Odd rows are shifted, so that an arrow that skips a row passes between its boxes.
    const x = column - (row.length - 1) / 2 + (row.length === columns ? (level % 2) / 2 : 0);
    boxes[index].position = { x: x * BOX.across, y: level * BOX.down };
  });
  rows.forEach(place);
  const pull = (index) => {
    const others = arrows.filter((ends) => ends.includes(index)).map(([from, to]) => (from === index ? to : from));
    return others.length ? sum(others.map((other) => boxes[other].position.x)) / others.length : boxes[index].position.x;
  };
  for (let round = 0; round < 6; round += 1) {
    rows.forEach((row, level) => place(row.sort((a, b) => pull(a) - pull(b)), level));
  }
}

class Drawing {
  constructor(container, { onSelect, onOpen }) {
    this.container = container;
    this.cy = cytoscape({ container, autoungrabify: true, autounselectify: true, minZoom: 0.2, maxZoom: 1.4 });
    this.cy.on("tap", ".box", (event) => onSelect(this.boxes[event.target.id()]));
    this.cy.on("dbltap", ".box", (event) => onOpen(this.boxes[event.target.id()]));
    addEventListener("resize", () => this.cy.resize().fit(undefined, 24));
  }

  restyle() {
    this.cy.style(drawingStyle());
  }

  /** Lays the scope out, unless it is on show with a box for the selected node. */
  show(scope, selected, radius) {
    const drawn = this.scope === scope && (!selected || this.boxes.some((box) => box.node === selected));
    if (!drawn) this.layOut(scope, selected);
    this.cy.batch(() => {
      this.cy.edges().remove();
      this.boxes.forEach((box, index) => {
        const hits = radius ? box.nodes.filter((node) => radius.has(node)).length : 0;
        const chosen = Boolean(selected) && box.node === selected;
        this.cy.$id(`${index}`).data("label", boxLabel(box, scope, hits)).toggleClass("hit", hits > 0).toggleClass("chosen", chosen);
      });
      this.addArrows(selected ? this.boxes.findIndex((box) => box.node === selected) : -1);
    });
    if (!drawn) this.cy.resize().fit(undefined, 24);
  }

  layOut(scope, selected) {
    const { parts, rest } = partsOf(scope, selected);
    this.scope = scope;
    this.boxes = parts.map((node) => ({ node, nodes: node.all() }));
    if (rest.length) this.boxes.push({ rest, nodes: rest.flatMap((node) => node.all()) });
    this.counts = trafficBetween(this.boxes.map((box) => box.nodes));
    const most = (this.most = Math.max(1, ...this.counts.flat()));
    this.arrows = this.counts.flatMap((row, from) => (this.boxes[from].rest ? [] : [...row.keys()])
      .filter((to) => row[to] > NEGLIGIBLE * most && !this.boxes[to].rest)
      .sort((a, b) => row[b] - row[a])
      .slice(0, ARROWS_PER_BOX)
      .map((to) => [from, to]));
    const shape = (this.container.clientWidth / Math.max(this.container.clientHeight, 1)) * (BOX.down / BOX.across);
    arrange(this.boxes, this.counts, this.arrows, Math.max(1, Math.round(Math.sqrt(this.boxes.length * shape))));

    this.cy.elements().remove();
    this.boxes.forEach((box, index) => {
      const notes = notesIn(box.nodes);
      const classes = ["box"];
      if (!box.node || box.node.isMinor) classes.push("minor");
      if (box.node && box.nodes.some(isBare) && (box.node.isSymbol || !notes.length)) classes.push("bare");
      this.cy.add({ data: { id: `${index}`, label: "" }, position: { ...box.position }, classes });
      if (!notes.length) return;
      const position = { x: box.position.x + BOX.width / 2 - 14, y: box.position.y - BOX.height / 2 - 2 };
      this.cy.add({ data: { label: `${MARKS[notes[0].health]} ${notes.length}` }, position, classes: ["pin", notes[0].health] });
    });
  }

  /** The heaviest arrows of every box, or all those of the chosen one. */
  addArrows(chosen) {
    const own = [...this.boxes.keys()].flatMap((other) => [[chosen, other], [other, chosen]]);
    for (const [from, to] of chosen < 0 ? this.arrows : own) {
      const count = this.counts[from][to];
      const data = { source: `${from}`, target: `${to}`, width: 1 + 4 * Math.sqrt(count / this.most) };
      if (count) this.cy.add({ data, classes: from === chosen ? "out" : to === chosen ? "in" : "" });
    }
  }

  /** The nearest box in a direction from the selected one; the first if none is selected. */
  beside(selected, [dx, dy]) {
    const start = this.boxes.find((box) => box.node === selected)?.position;
    const choices = this.boxes.filter((box) => box.node);
    if (!selected || !start) return choices[0];
    const along = ({ position }) => (position.x - start.x) * dx + (position.y - start.y) * dy;
    const aside = ({ position }) => Math.abs((position.x - start.x) * dy + (position.y - start.y) * dx);
    const distance = (box) => (dy ? 100 * along(box) + aside(box) : along(box) + 100 * aside(box));
    return choices.filter((box) => along(box) > 0).sort((a, b) => distance(a) - distance(b))[0];
  }
}
