// One tree from folders down to symbols, with uses between its nodes and notes pinned to them.

const MAX_BOXES = 24;
const HEALTH = ["ok", "changed", "stale"];
const MARKS = { ok: "✓", changed: "!", stale: "✗" };

class TreeNode {
  constructor(name, kind, parent) {
    Object.assign(this, { name, kind, parent, path: parent ? parent.path : "", line: 0, lines: 0, files: 0 });
    Object.assign(this, { children: [], uses: [], users: [], overrides: [], notes: [] });
    Object.assign(this, { isTest: false, isMinor: false, isCentral: false });
    if (parent) parent.children.push(this);
  }

  get isSymbol() {
    return this.kind !== "folder" && this.kind !== "file";
  }

  /** As pmm's commands take it, and as the page's address holds it. */
  get spelling() {
    return this.isSymbol ? `${this.path}#${this.name}` : this.path;
  }

  /** This node and everything in it. */
  all() {
    const nodes = [this];
    for (const node of nodes) for (const child of node.children) nodes.push(child);
    return nodes;
  }

  /** From the root down to this node. */
  trail() {
    return this.parent ? [...this.parent.trail(), this] : [this];
  }
}

function buildModel(data) {
  const root = new TreeNode(data.project, "folder", null);
  const byPath = new Map([["", root]]);
  const parentOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  const nodeAt = (path, kind) => {
    if (!byPath.has(path)) {
      const node = new TreeNode(path.slice(path.lastIndexOf("/") + 1), kind, nodeAt(parentOf(path), "folder"));
      byPath.set(path, Object.assign(node, { path, isMinor: true }));
    }
    return byPath.get(path);
  };

  const landmarks = [];
  for (const [name, kind, holder, line, lines, flags] of data.landmarks) {
    const isFile = data.kinds[kind] === "file";
    const node = isFile ? nodeAt(name, "file") : new TreeNode(name, data.kinds[kind], landmarks[holder]);
    landmarks.push(Object.assign(node, { line, lines: isFile ? 0 : lines, isTest: (flags & 1) !== 0 }));
    for (const outer of isFile ? node.trail() : []) {
      outer.files += 1;
      outer.lines += lines;
      outer.isMinor &&= (flags & 2) !== 0;
    }
  }
  data.landmarks.forEach(([, , , , , , uses, overrides = []], index) => {
    const node = landmarks[index];
    node.uses = uses.map((used) => landmarks[used]);
    node.overrides = overrides.map((base) => landmarks[base]);
    for (const used of node.uses) used.users.push(node);
  });

  // A note on something that is gone, or is no source file, is pinned to the nearest folder that remains.
  for (const note of data.notes) {
    note.nodes = [...new Set(note.anchors.map(({ landmark, path }) => {
      while (!byPath.has(path)) path = parentOf(path);
      return landmarks[landmark] ?? byPath.get(path);
    }))];
    for (const node of note.nodes) node.notes.push(note);
  }
  const central = data.central.map((index) => landmarks[index]);
  for (const node of central) node.isCentral = true;

  const find = (spelling) => byPath.get(spelling) ?? landmarks.find((node) => node.spelling === spelling);
  return { ...data, root, central, find, nodes: root.all() };
}

function notesIn(nodes) {
  const notes = new Set(nodes.flatMap((node) => node.notes));
  return [...notes].sort((a, b) => HEALTH.indexOf(b.health) - HEALTH.indexOf(a.health));
}

function isBare(node) {
  return node.isCentral && notesIn([...node.all(), node.parent]).length === 0;
}

/** What to draw for a node: its parts, the dominant ones opened up, and the small ones gathered in a last box. */
function partsOf(scope, selected) {
  const weight = (node) => (node.isSymbol ? node.lines + 10 * node.users.length : node.lines);
  const order = (a, b) => a.isMinor - b.isMinor || weight(b) - weight(a);
  const major = scope.children.filter((node) => !node.isMinor).reduce((sum, node) => sum + weight(node), 0);
  const dominates = (node) => node.kind === "folder" && !node.isMinor && node !== selected && weight(node) > 0.4 * major;
  const open = (nodes) => nodes.flatMap((node) => (dominates(node) ? open(node.children) : [node]));
  const parts = open(scope.children).sort(order);
  if (parts.length <= MAX_BOXES) return { parts, rest: [] };

  const wanted = (node) => node === selected || (node.isMinor && weight(node) > 0.4 * major);
  parts.sort((a, b) => wanted(b) - wanted(a));
  return { parts: parts.slice(0, MAX_BOXES - 1), rest: parts.slice(MAX_BOXES - 1) };
}

/** `counts[from][to]` uses between groups of nodes. */
function trafficBetween(groups) {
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

/** Those who use a node, or a method that it overrides. */
function usersOf(node) {
  const bases = new Set([node]);
  for (const base of bases) base.overrides.forEach((further) => bases.add(further));
  return [...bases].flatMap((base) => base.users);
}

/** Everything that depends on a node or on what it holds, nearest first. */
function radiusOf(start) {
  const reached = new Set(start.all());
  for (const node of reached) usersOf(node).forEach((user) => reached.add(user));
  for (const node of start.all()) if (!node.isTest) reached.delete(node);
  return reached;
}

function search(model, query) {
  const wanted = query.toLowerCase();
  const rank = (node) => {
    const name = node.name.toLowerCase();
    return name === wanted || name.endsWith(`.${wanted}`) ? 0 : name.startsWith(wanted) ? 1 : 2;
  };
  const nodes = model.nodes
    .filter((node) => (node.isSymbol ? node.name : node.path).toLowerCase().includes(wanted))
    .map((node) => [rank(node), node])
    .sort(([a, first], [b, second]) => a - b || second.users.length - first.users.length)
    .map(([, node]) => node);
  return { nodes, notes: model.notes.filter((note) => note.text.toLowerCase().includes(wanted)) };
}
