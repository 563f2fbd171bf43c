// The side panel. Strings only ever become text nodes.

const PAGE_OF_ENTRIES = 6;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className ? { className } : {});
  made.append(...children);
  return made;
}

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { type: "button", onclick });
}

/** The text without its list marker, and with what stands between backticks in the code font. */
function prose(text) {
  return text.replace(/^[-*+] /, "").split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** A titled list that shows a few entries, and more on request. */
function section(title, items, render, ifEmpty) {
  if (!items.length && !ifEmpty) return "";
  const list = element("ul");
  const more = button("link soft", "", () => extend(50)?.querySelector("button")?.focus());
  const extend = (count) => {
    const added = items.slice(list.children.length, list.children.length + count).map((item) => element("li", "", ...render(item)));
    list.append(...added);
    more.hidden = list.children.length === items.length;
    more.textContent = `… ${(items.length - list.children.length).toLocaleString("en")} more`;
    return added[0];
  };
  extend(PAGE_OF_ENTRIES);
  const heading = element("h3", "", `${title} (${items.length.toLocaleString("en")})`);
  return element("section", "", heading, items.length ? list : element("p", "soft", ifEmpty), more);
}

class Panel {
  constructor(container, model, actions) {
    Object.assign(this, { container, model, actions });
  }

  fill(...children) {
    const hadFocus = this.container.contains(document.activeElement);
    this.container.replaceChildren(...children);
    this.container.scrollTop = 0;
    if (hadFocus) this.container.querySelector("button")?.focus();
  }

  link(node) {
    return button("link", node.isSymbol ? node.name : node.path || node.name, () => this.actions.select(node));
  }

  nodeEntry = (node) => [this.link(node), " ", element("span", "soft", node.isSymbol ? `${node.path}:${node.line}` : counted(node.lines, "line"))];

  noteEntry = (note) => [
    element("i", `pin ${note.health}`, note.status), " ", ...prose(note.text),
    element("p", "soft", `${note.doc}:${note.line}`, ...note.nodes.slice(0, 3).flatMap((node) => [" · ", this.link(node)])),
  ];

  showOverview(scope) {
    const { model } = this;
    const findingEntry = (finding) => [
      element("i", `pin ${finding.severity === "error" ? "stale" : "changed"}`, finding.rule), " ", ...prose(finding.message),
      element("p", "soft", `${finding.doc}:${finding.line}`),
    ];
    const taskEntry = (task) => [`${task.id} ${task.title} `, element("span", "soft", task.state)];
    this.fill(
      section("Findings of pmm check", model.findings, findingEntry, "None."),
      ...model.limits.map((limit) => element("p", "soft", limit)),
      section("Open tasks", model.tasks, taskEntry, "None."),
      section("Central code without notes", model.central.filter(isBare), this.nodeEntry),
      section("Notes", notesIn(model.nodes), this.noteEntry, "No note is anchored to the code yet."),
      section("Contents", Object.values(partsOf(scope)).flat(), this.nodeEntry),
    );
  }

  showNode(node, highlighted) {
    const inside = new Set(node.all());
    const outside = (related) => {
      const found = [...inside].flatMap(related).filter((other) => !inside.has(other));
      const shown = node.isSymbol ? found : found.map((other) => other.trail().find((outer) => outer.kind === "file"));
      return [...new Set(shown)].sort((a, b) => a.isTest - b.isTest);
    };
    const radius = [...radiusOf(node)];
    const blast = button("action", "Highlight blast radius", () => this.actions.highlight(highlighted ? null : node));
    blast.setAttribute("aria-pressed", highlighted);
    this.fill(
      element("h2", "", node.name),
      element("p", "soft", `${node.kind} · ${node.path}${node.isSymbol ? `:${node.line}` : ""} · ${counted(node.lines, "line")}`),
      blast,
      node.children.length ? button("action", "Open", () => this.actions.open(node)) : "",
      element("p", "soft", `Resolved uses spread to ${counted(radius.length, "symbol")} in ` +
        `${counted(new Set(radius.map((other) => other.path)).size, "file")}. pmm impact also follows possible calls.`),
      section("Notes", notesIn([...inside, ...node.trail().filter((outer) => outer.kind !== "folder")]), this.noteEntry, "None."),
      section(node.isSymbol ? "Callers" : "Used by", outside(usersOf), this.nodeEntry, "None resolved."),
      section("Tests", radius.filter((other) => other.isTest), this.nodeEntry, "None through resolved uses."),
      section("Uses", outside((inner) => inner.uses), this.nodeEntry),
      section("Contents", node.children, this.nodeEntry),
    );
  }

  showList(title, nodes, notes = []) {
    this.fill(section(title, nodes, this.nodeEntry, "Nothing."), section("Notes", notes, this.noteEntry));
  }
}
