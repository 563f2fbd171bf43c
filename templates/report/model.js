// One tree from folders down to symbols, with uses between its nodes and notes pinned to them.

/**
 * What pmm writes into the page. A landmark is a file or a symbol, known by its place in `landmarks`.
 * `aside` marks a test, or a file that is no part of the product.
 * @typedef {[name: string, kind: number, holder: number, line: number, lines: number, aside: number,
 *   uses: number[], overrides: number[]]} LandmarkRow
 * @typedef {"ok" | "changed" | "stale"} Health
 * @typedef {{ path: string, landmark: number | null }} Pin
 * @typedef {{ doc: string, line: number, text: string, status: string, health: Health, pins: Pin[] }} NoteData
 * @typedef {{ rule: string, severity: string, doc: string, line: number, message: string }} Finding
 * @typedef {{ id: string, title: string, state: string }} Task
 * @typedef {{ project: string, kinds: string[], landmarks: LandmarkRow[], central: number[], notes: NoteData[],
 *   findings: Finding[], limits: string[], tasks: Task[] }} ReportData
 */
/** @typedef {NoteData & { nodes: TreeNode[] }} Note */

const MAX_BOXES = 24;
const DOMINANT_SHARE = 0.4;
const LINES_PER_USER = 10; // What one user adds to a symbol's weight.
/** @type {Health[]} */
const HEALTH = ["ok", "changed", "stale"];

class TreeNode {
  line = 0;
  lines = 0;
  files = 0;
  isTest = false;
  isMinor = false;
  isCentral = false;
  /** @type {TreeNode[]} */ children = [];
  /** @type {TreeNode[]} */ uses = [];
  /** @type {TreeNode[]} */ users = [];
  /** @type {TreeNode[]} */ overrides = [];
  /** @type {Note[]} */ notes = [];

  /** @param {string} name @param {string} kind @param {string} path @param {TreeNode | null} parent */
  constructor(name, kind, path, parent) {
    this.name = name;
    this.kind = kind;
    this.path = path;
    this.parent = parent;
    parent?.children.push(this);
  }

  get isSymbol() {
    return this.kind !== "folder" && this.kind !== "file";
  }

  /** As pmm's commands take it, and as the page's address holds it. */
  get spelling() {
    return this.isSymbol ? `${this.path}#${this.name}` : this.path;
  }

  /** This node and everything in it. @returns {TreeNode[]} */
  all() {
    /** @type {TreeNode[]} */
    const nodes = [this];
    for (const node of nodes) for (const child of node.children) nodes.push(child);
    return nodes;
  }

  /** From the root down to this node. @returns {TreeNode[]} */
  trail() {
    return this.parent ? [...this.parent.trail(), this] : [this];
  }
}

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

class Model {
  /** @type {Map<string, TreeNode>} */ byPath = new Map();
  /** @type {TreeNode[]} */ landmarks = [];

  /** @param {ReportData} data */
  constructor(data) {
    this.project = data.project;
    this.findings = data.findings;
    this.limits = data.limits;
    this.tasks = data.tasks;
    this.root = new TreeNode(data.project, "folder", "", null);
    this.byPath.set("", this.root);

    for (const row of data.landmarks) this.addLandmark(row, data.kinds);
    data.landmarks.forEach(([, , , , , , uses, overrides], index) => {
      const node = this.landmarks[index];
      node.uses = uses.map((used) => this.landmarks[used]);
      node.overrides = overrides.map((base) => this.landmarks[base]);
      for (const used of node.uses) used.users.push(node);
    });
    this.notes = data.notes.map((note) => ({ ...note, nodes: [...new Set(note.pins.map((pin) => this.pinned(pin)))] }));
    for (const note of this.notes) for (const node of note.nodes) node.notes.push(note);
    this.central = data.central.map((index) => this.landmarks[index]);
    for (const node of this.central) node.isCentral = true;
    this.nodes = this.root.all();
  }

  /** @param {LandmarkRow} row @param {string[]} kinds */
  addLandmark([name, kind, holder, line, lines, aside], kinds) {
    if (kinds[kind] !== "file") {
      const parent = this.landmarks[holder];
      const symbol = new TreeNode(name, kinds[kind], parent.path, parent);
      this.landmarks.push(Object.assign(symbol, { line, lines, isTest: Boolean(aside) }));
      return;
    }
    const file = this.nodeAt(name, "file");
    this.landmarks.push(file);
    for (const outer of file.trail()) {
      outer.files += 1;
      outer.lines += lines;
      outer.isMinor &&= Boolean(aside);
    }
  }

  /** Made on first use, with the folders above it. @param {string} path @param {string} kind @returns {TreeNode} */
  nodeAt(path, kind) {
    const known = this.byPath.get(path);
    if (known) return known;
    const node = new TreeNode(path.slice(path.lastIndexOf("/") + 1), kind, path, this.nodeAt(folderOf(path), "folder"));
    node.isMinor = true;
    this.byPath.set(path, node);
    return node;
  }

  /**
   * A note on something that is gone, or is no source file, is pinned to the nearest folder that remains.
   * @param {Pin} pin @returns {TreeNode}
   */
  pinned({ landmark, path }) {
    if (landmark !== null) return this.landmarks[landmark];
    return this.byPath.get(path) ?? this.pinned({ landmark, path: folderOf(path) });
  }

  /** @param {string} spelling */
  find(spelling) {
    return this.byPath.get(spelling) ?? this.landmarks.find((node) => node.spelling === spelling);
  }

  /** Whole names first, then beginnings, and among equals the most used. @param {string} query */
  search(query) {
    const wanted = query.toLowerCase();
    /** @type {TreeNode[][]} */
    const [whole, beginning, rest] = [[], [], []];
    for (const node of this.nodes) {
      if (!(node.isSymbol ? node.name : node.path).toLowerCase().includes(wanted)) continue;
      const name = node.name.toLowerCase();
      if (name === wanted || name.endsWith(`.${wanted}`)) whole.push(node);
      else (name.startsWith(wanted) ? beginning : rest).push(node);
    }
    return {
      nodes: [whole, beginning, rest].flatMap((nodes) => nodes.sort((a, b) => b.users.length - a.users.length)),
      notes: this.notes.filter((note) => note.text.toLowerCase().includes(wanted)),
    };
  }
}

/** The worst first. @param {TreeNode[]} nodes */
function notesIn(nodes) {
  /** @type {Set<Note>} */
  const notes = new Set();
  for (const node of nodes) for (const note of node.notes) notes.add(note);
  return [...notes].sort((a, b) => HEALTH.indexOf(b.health) - HEALTH.indexOf(a.health));
}

/** Whether it is central, and no note is pinned to it, in it or to what holds it. @param {TreeNode} node */
function isBare(node) {
  return node.isCentral && !node.parent?.notes.length && notesIn(node.all()).length === 0;
}

/**
 * What to draw for a node: its parts, the dominant ones opened up, and the small ones gathered in a last box.
 * @param {TreeNode} scope @param {TreeNode | null} selected
 */
function partsOf(scope, selected) {
  /** @param {TreeNode} node */
  const weight = (node) => node.lines + (node.isSymbol ? LINES_PER_USER * node.users.length : 0);
  const major = scope.children.filter((node) => !node.isMinor).reduce((total, node) => total + weight(node), 0);
  /** @param {TreeNode} node */
  const dominates = (node) => weight(node) > DOMINANT_SHARE * major;
  /** @param {TreeNode} node @returns {TreeNode[]} */
  const opened = (node) => {
    const opens = node.kind === "folder" && !node.isMinor && node !== selected && dominates(node);
    return opens ? node.children.flatMap(opened) : [node];
  };
  const parts = scope.children.flatMap(opened);
  parts.sort((a, b) => Number(a.isMinor) - Number(b.isMinor) || weight(b) - weight(a));
  if (parts.length <= MAX_BOXES) return { parts, rest: [] };

  /** @param {TreeNode} node */
  const needsBox = (node) => node === selected || (node.isMinor && dominates(node));
  parts.sort((a, b) => Number(needsBox(b)) - Number(needsBox(a)));
  return { parts: parts.slice(0, MAX_BOXES - 1), rest: parts.slice(MAX_BOXES - 1) };
}

/** `counts[from][to]` uses between groups of nodes. @param {TreeNode[][]} groups */
function trafficBetween(groups) {
  /** @type {Map<TreeNode, number>} */
  const groupOf = new Map();
  groups.forEach((nodes, index) => nodes.forEach((node) => groupOf.set(node, index)));
  return groups.map((nodes, from) => {
    const counts = groups.map(() => 0);
    for (const node of nodes) {
      for (const used of node.uses) {
        const to = groupOf.get(used);
        if (to !== undefined && to !== from) counts[to] += 1;
      }
    }
    return counts;
  });
}

/** Those who use a node, or a method that it overrides. @param {TreeNode} node */
function usersOf(node) {
  if (!node.overrides.length) return node.users;
  const bases = new Set([node]);
  for (const base of bases) base.overrides.forEach((further) => bases.add(further));
  return [...bases].flatMap((base) => base.users);
}

/** Everything that depends on a node or on what it holds, nearest first. @param {TreeNode} start */
function radiusOf(start) {
  const own = start.all();
  const reached = new Set(own);
  for (const node of reached) usersOf(node).forEach((user) => reached.add(user));
  for (const node of own) if (!node.isTest) reached.delete(node);
  return reached;
}
