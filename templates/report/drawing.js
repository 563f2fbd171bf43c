// The parts of one node as boxes, users above what they use. Cytoscape.js draws labels on a canvas, so as text.

/**
 * A box stands for one `node`, or else for the `rest` that got none. `nodes` is everything inside.
 * @typedef {{ node: TreeNode | null, rest: TreeNode[], nodes: TreeNode[], x: number, y: number }} Box
 * @typedef {[from: number, to: number]} Arrow
 */

const BOX = { width: 172, height: 54, across: 212, down: 122, letters: 20 };
const MARGIN = 24;
const ARROWS_PER_BOX = 2;
const NEGLIGIBLE = 0.01; // Of the heaviest arrow.
const MARKS = { ok: "✓", changed: "!", stale: "✗" };

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/** In the colours of the page's current theme. */
function drawingStyle() {
  /** @param {string} name */
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  /** @param {string} name */
  const arrow = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  /** @type {cytoscape.Css.Node} */
  const centred = { label: "data(label)", "text-valign": "center", "font-family": "system-ui, sans-serif" };
  /** @type {Record<string, cytoscape.Css.Node | cytoscape.Css.Edge>} */
  const styles = {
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
      ...arrow("arrow"), width: "data(width)", "curve-style": "bezier", "target-arrow-shape": "triangle",
      opacity: 0.55, events: "no",
    },
    "edge.arched": { "curve-style": "unbundled-bezier", "control-point-distances": BOX.down, "control-point-weights": 0.5 },
    "edge.out": { ...arrow("accent"), opacity: 0.9 },
    "edge.in": { ...arrow("changed"), opacity: 0.9 },
  };
  return Object.entries(styles).map(([selector, style]) => ({ selector, style }));
}

/** As seen from the scope, and cut to fit. @param {TreeNode} node @param {TreeNode} scope */
function shortName(node, scope) {
  let name = node.isSymbol ? node.name : node.path + (node.kind === "folder" ? "/" : "");
  const outer = scope.isSymbol ? scope.name : scope.path;
  if (outer && scope.isSymbol === node.isSymbol) name = name.slice(outer.length + 1);
  name = name.replace(/\s+/g, " ");
  if (name.length <= BOX.letters) return name;
  return name.includes("/") ? `…${name.slice(1 - BOX.letters)}` : `${name.slice(0, BOX.letters - 1)}…`;
}

/** @param {Box} box */
function sizeOf({ node, rest }) {
  if (node && node.kind !== "folder") return counted(node.lines, "line");
  const files = node ? node.files : sum(rest.map((part) => part.files));
  return files ? counted(files, "file") : "symbols";
}

/**
 * Rows by how far a box is a user rather than used; within a row, each box near those it has arrows with.
 * @param {Box[]} boxes @param {number[][]} counts @param {Arrow[]} arrows @param {number} columns
 */
function arrange(boxes, counts, arrows, columns) {
  const ROUNDS = 6;
  const depth = boxes.map((_, index) => {
    const [out, into] = [sum(counts[index]), sum(counts.map((row) => row[index]))];
    return out + into === 0 ? 2 : (into + 1) / (out + into + 2);
  });
  const order = [...boxes.keys()].sort((a, b) => depth[a] - depth[b]);
  /** @type {number[][]} */
  const rows = [];
  while (order.length) rows.push(order.splice(0, columns));

  /** @param {number[]} row @param {number} level */
  const place = (row, level) => {
    // Odd rows are shifted, so that an arrow that skips a row passes between its boxes.
    const shift = row.length === columns ? (level % 2) / 2 : 0;
    row.forEach((index, column) => {
      boxes[index].x = (column - (row.length - 1) / 2 + shift) * BOX.across;
      boxes[index].y = level * BOX.down;
    });
  };
  /** @param {number} index */
  const pull = (index) => {
    const others = arrows.filter((ends) => ends.includes(index)).map(([from, to]) => (from === index ? to : from));
    return others.length ? sum(others.map((other) => boxes[other].x)) / others.length : boxes[index].x;
  };
  rows.forEach(place);
  for (let round = 0; round < ROUNDS; round += 1) {
    rows.forEach((row, level) => place(row.sort((a, b) => pull(a) - pull(b)), level));
  }
}

class Drawing {
  /** @type {TreeNode | null} */ scope = null;
  /** @type {Box[]} */ boxes = [];
  /** @type {number[][]} */ counts = [];
  /** @type {Arrow[]} */ heaviest = [];
  mostUses = 1;

  /** @param {HTMLElement} container @param {{ onSelect(box: Box): void, onOpen(box: Box): void }} handlers */
  constructor(container, { onSelect, onOpen }) {
    this.container = container;
    this.cy = cytoscape({ container, autoungrabify: true, autounselectify: true, minZoom: 0.2, maxZoom: 1.4 });
    this.cy.on("tap", ".box", (event) => onSelect(this.boxes[event.target.id()]));
    this.cy.on("dbltap", ".box", (event) => onOpen(this.boxes[event.target.id()]));
    addEventListener("resize", () => this.fit());
  }

  fit() {
    this.cy.resize().fit(undefined, MARGIN);
  }

  restyle() {
    this.cy.style(drawingStyle());
  }

  /** The place of the node's box, or -1. @param {TreeNode | null} node */
  placeOf(node) {
    return node ? this.boxes.findIndex((box) => box.node === node) : -1;
  }

  /**
   * Lays the scope out, unless it is on show with a box for the selected node.
   * @param {TreeNode} scope @param {TreeNode | null} selected @param {Set<TreeNode> | null} radius
   */
  show(scope, selected, radius) {
    const drawn = this.scope === scope && (!selected || this.placeOf(selected) >= 0);
    if (!drawn) this.layOut(scope, selected);
    const chosen = this.placeOf(selected);
    this.cy.batch(() => {
      this.boxes.forEach((box, index) => {
        const hits = radius ? box.nodes.filter((node) => radius.has(node)).length : 0;
        const name = box.node ? shortName(box.node, scope) : `${box.rest.length} more`;
        const label = `${name}\n${hits && box.nodes.length > 1 ? `${hits.toLocaleString("en")} affected` : sizeOf(box)}`;
        this.cy.$id(`${index}`).data("label", label).toggleClass("hit", hits > 0).toggleClass("chosen", index === chosen);
      });
      this.drawArrows(chosen);
    });
    if (!drawn) this.fit();
  }

  /** @param {TreeNode} scope @param {TreeNode | null} selected */
  layOut(scope, selected) {
    const { parts, rest } = partsOf(scope, selected);
    this.scope = scope;
    this.boxes = parts.map((node) => ({ node, rest: [], nodes: node.all(), x: 0, y: 0 }));
    if (rest.length) this.boxes.push({ node: null, rest, nodes: rest.flatMap((node) => node.all()), x: 0, y: 0 });
    this.counts = trafficBetween(this.boxes.map((box) => box.nodes));
    this.mostUses = Math.max(1, ...this.counts.flat());
    this.heaviest = parts.flatMap((_, from) => {
      const uses = this.counts[from];
      const used = [...parts.keys()].filter((to) => uses[to] > NEGLIGIBLE * this.mostUses);
      return used.sort((a, b) => uses[b] - uses[a]).slice(0, ARROWS_PER_BOX).map((to) => /** @type {Arrow} */ ([from, to]));
    });
    const shape = (this.container.clientWidth / Math.max(this.container.clientHeight, 1)) * (BOX.down / BOX.across);
    arrange(this.boxes, this.counts, this.heaviest, Math.max(1, Math.round(Math.sqrt(this.boxes.length * shape))));

    this.cy.elements().remove();
    this.boxes.forEach((box, index) => this.drawBox(box, index));
  }

  /** @param {Box} box @param {number} index */
  drawBox({ node, nodes, x, y }, index) {
    const notes = notesIn(nodes);
    const classes = ["box"];
    if (!node || node.isMinor) classes.push("minor");
    if (node && nodes.some(isBare) && (node.isSymbol || !notes.length)) classes.push("bare");
    this.cy.add({ data: { id: `${index}`, label: "" }, position: { x, y }, classes });
    if (!notes.length) return;
    const worst = notes[0].health;
    const corner = { x: x + BOX.width / 2 - 14, y: y - BOX.height / 2 - 2 };
    this.cy.add({ data: { label: `${MARKS[worst]} ${notes.length}` }, position: corner, classes: ["pin", worst] });
  }

  /** The heaviest arrows of every box, or all those of the chosen one. @param {number} chosen */
  drawArrows(chosen) {
    /** @param {number} from @param {number} to @param {string} direction */
    const draw = (from, to, direction) => {
      if (!this.counts[from][to]) return;
      const [start, end] = [this.boxes[from], this.boxes[to]];
      const passesBoxes = start.y === end.y && Math.abs(start.x - end.x) > BOX.across;
      const data = { source: `${from}`, target: `${to}`, width: 1 + 4 * Math.sqrt(this.counts[from][to] / this.mostUses) };
      this.cy.add({ data, classes: passesBoxes ? `${direction} arched` : direction });
    };
    this.cy.edges().remove();
    if (chosen < 0) return this.heaviest.forEach(([from, to]) => draw(from, to, ""));
    for (const other of this.boxes.keys()) {
      draw(chosen, other, "out");
      draw(other, chosen, "in");
    }
  }

  /**
   * The nearest node in a direction from the selected one; the first if none is selected.
   * @param {TreeNode | null} selected @param {number[]} direction
   */
  beside(selected, [dx, dy]) {
    const start = this.boxes[this.placeOf(selected)];
    if (!start) return this.boxes[0]?.node;
    /** @param {Box} box */
    const along = ({ x, y }) => (x - start.x) * dx + (y - start.y) * dy;
    /** @param {Box} box */
    const aside = ({ x, y }) => Math.abs((x - start.x) * dy + (y - start.y) * dx);
    /** Rows count for more than columns. @param {Box} box */
    const distance = (box) => (dy ? 100 * along(box) + aside(box) : along(box) + 100 * aside(box));
    return this.boxes.filter((box) => box.node && along(box) > 0).sort((a, b) => distance(a) - distance(b))[0]?.node;
  }
}
