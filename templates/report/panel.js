// The side panel. Strings only ever become text nodes.

/**
 * @typedef {(Node | string)[]} Content
 * @typedef {{ select(node: TreeNode): void, open(node: TreeNode | null): void,
 *   highlight(node: TreeNode | null): void }} Actions
 */

const FIRST_ENTRIES = 6;
const FURTHER_ENTRIES = 50;

/** @param {string} tag @param {string} className @param {Content} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className ? { className } : {});
  made.append(...children);
  return made;
}

/** @param {string} className @param {string} label @param {() => void} onclick */
function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

/** The text without its list marker, and with what stands between backticks in the code font. @param {string} text */
function prose(text) {
  return text.replace(/^[-*+] /, "").split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/**
 * A titled list that shows a few entries, and more on request. An empty one is left out, unless it has `ifEmpty`.
 * @template Item
 * @param {string} title @param {Item[]} items @param {(item: Item) => Content} render
 */
function section(title, items, render, ifEmpty = "") {
  if (!items.length && !ifEmpty) return "";
  const list = element("ul", "");
  const more = button("link soft", "", () => extend(FURTHER_ENTRIES)?.querySelector("button")?.focus());
  /** @param {number} count */
  const extend = (count) => {
    const shown = list.children.length;
    const added = items.slice(shown, shown + count).map((item) => element("li", "", ...render(item)));
    list.append(...added);
    more.hidden = list.children.length === items.length;
    more.textContent = `… ${(items.length - list.children.length).toLocaleString("en")} more`;
    return added[0];
  };
  extend(FIRST_ENTRIES);
  const heading = element("h3", "", `${title} (${items.length.toLocaleString("en")})`);
  return element("section", "", heading, items.length ? list : element("p", "soft", ifEmpty), more);
}

/** @param {Finding} finding */
function findingEntry({ severity, rule, message, doc, line }) {
  const pin = element("i", `pin ${severity === "error" ? "stale" : "changed"}`, rule);
  return [pin, " ", ...prose(message), element("p", "soft", `${doc}:${line}`)];
}

/** @param {Task} task */
function taskEntry({ id, title, state }) {
  return [`${id} ${title} `, element("span", "soft", state)];
}

/** @param {TreeNode} node */
function locationOf(node) {
  return node.isSymbol ? `${node.path}:${node.line}` : node.path;
}

class Panel {
  /** @param {HTMLElement} container @param {Model} model @param {Actions} actions */
  constructor(container, model, actions) {
    this.container = container;
    this.model = model;
    this.actions = actions;
  }

  /** @param {Content} children */
  fill(...children) {
    const hadFocus = this.container.contains(document.activeElement);
    this.container.replaceChildren(...children);
    this.container.scrollTop = 0;
    if (hadFocus) this.container.querySelector("button")?.focus();
  }

  /** @param {TreeNode} node */
  link(node) {
    return button("link", node.isSymbol ? node.name : node.path || node.name, () => this.actions.select(node));
  }

  /** @param {TreeNode} node */
  nodeEntry = (node) => {
    return [this.link(node), " ", element("span", "soft", node.isSymbol ? locationOf(node) : counted(node.lines, "line"))];
  };

  /** @param {Note} note */
  noteEntry = (note) => {
    const links = note.nodes.slice(0, 3).flatMap((node) => [" · ", this.link(node)]);
    const place = element("p", "soft", `${note.doc}:${note.line}`, ...links);
    return [element("i", `pin ${note.health}`, note.status), " ", ...prose(note.text), place];
  };

  showOverview() {
    const { model } = this;
    const { parts, rest } = partsOf(model.root, null);
    this.fill(
      section("Findings of pmm check", model.findings, findingEntry, "None."),
      ...model.limits.map((limit) => element("p", "soft", limit)),
      section("Open tasks", model.tasks, taskEntry, "None."),
      section("Central code without notes", model.central.filter(isBare), this.nodeEntry),
      section("Notes", notesIn(model.nodes), this.noteEntry, "No note is anchored to the code yet."),
      section("Contents", [...parts, ...rest], this.nodeEntry),
    );
  }

  /** @param {TreeNode} node @param {boolean} highlighted */
  showNode(node, highlighted) {
    const inside = new Set(node.all());
    /** For a file or a folder, the files of what is related. @param {(inner: TreeNode) => TreeNode[]} related */
    const outside = (related) => {
      /** @type {Set<TreeNode>} */
      const found = new Set();
      for (const inner of inside) for (const other of related(inner)) if (!inside.has(other)) found.add(other);
      const shown = node.isSymbol ? found : new Set([...found].map((other) => this.model.nodeAt(other.path, "file")));
      return [...shown].sort((a, b) => Number(a.isTest) - Number(b.isTest));
    };
    const holders = node.trail().filter((outer) => outer.kind !== "folder");
    const radius = [...radiusOf(node)];
    const spread = `${counted(radius.length, "symbol")} in ${counted(new Set(radius.map(({ path }) => path)).size, "file")}`;
    const blast = button("action", "Highlight blast radius", () => this.actions.highlight(highlighted ? null : node));
    blast.setAttribute("aria-pressed", `${highlighted}`);
    this.fill(
      element("h2", "", node.name),
      element("p", "soft", `${node.kind} · ${locationOf(node)} · ${counted(node.lines, "line")}`),
      blast,
      node.children.length ? button("action", "Open", () => this.actions.open(node)) : "",
      element("p", "soft", `Resolved uses spread to ${spread}. pmm impact also follows possible calls.`),
      section("Notes", notesIn([...inside, ...holders]), this.noteEntry, "None."),
      section(node.isSymbol ? "Callers" : "Used by", outside(usersOf), this.nodeEntry, "None resolved."),
      section("Tests", radius.filter((other) => other.isTest), this.nodeEntry, "None through resolved uses."),
      section("Uses", outside((inner) => inner.uses), this.nodeEntry),
      section("Contents", node.children, this.nodeEntry),
    );
  }

  /** @param {string} title @param {TreeNode[]} nodes @param {Note[]} notes */
  showList(title, nodes, notes = []) {
    this.fill(section(title, nodes, this.nodeEntry, "Nothing."), section("Notes", notes, this.noteEntry));
  }
}
