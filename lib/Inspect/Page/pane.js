// The text of one stage. A chunk of rows is plain text until it nears the view,
// so that a page of many kernels opens fast and the browser can still search it.

import { add, addButton, copyText, facts, isAdvice, map, remarks, rowsOf, startsOf } from "./model.js";
import { addColoured, stages } from "./syntax.js";

const chunkRows = 100;

export class Pane {
  /** `onSelect` and `onPoint` get a key, and the former this pane too. */
  constructor(stage, onSelect, onPoint) {
    this.stage = stage;
    this.onSelect = onSelect;
    this.rows = rowsOf(stage);
    this.starts = startsOf(stage, this.rows);
    this.byKey = Map.groupBy(this.rows.keys(), (index) => this.rows[index].key);
    this.byKey.delete(undefined);
    this.elements = new Map();
    this.marks = { selected: [], pointed: [], cursor: [] };
    this.gutter = null;

    const { title, missing } = stages[stage];
    this.section = add(document.querySelector("main"), "section");
    this.section.id = stage;
    const bar = add(this.section, "div", "", "bar");
    add(bar, "h2", title);
    this.matches = add(bar, "span", "", "matches");
    addButton(bar, "\u2191", `The selection's previous line in ${title}`, () => this.visit(-1));
    addButton(bar, "\u2193", `The selection's next line in ${title}`, () => this.visit(1));
    addButton(bar, "Copy", `Copy all of ${title}`, (event) =>
      copyText(`${this.text(0, this.rows.length - 1)}\n`, event.target),
    );
    this.code = add(this.section, "div", "", "code");
    Object.assign(this.code, { tabIndex: 0, ariaLabel: title, role: "group" });
    if (!this.rows.length) add(this.code, "p", missing, "missing");
    this.addChunks();

    this.code.onmouseover = (event) => onPoint(event.target.closest(".row")?.dataset.key);
    this.code.onmouseleave = () => onPoint(undefined);
    this.code.onclick = (event) => {
      const row = event.target.closest(".row");
      if (row?.dataset.key) this.moveTo(Number(row.dataset.index));
    };
    this.code.onkeydown = (event) => this.press(event);
  }

  text(first, last) {
    return this.rows
      .slice(first, last + 1)
      .map((row) => row.text)
      .join("\n");
  }

  addChunks() {
    this.all = add(this.code, "div", "", "rows");
    const longest = (lengthOf) => this.rows.reduce((most, row) => Math.max(most, lengthOf(row)), 0);
    const digits = longest((row) => String(row.number).length) + 1;
    this.all.style.setProperty("--digits", `${digits}ch`);
    this.all.style.width = `${longest((row) => row.text.replaceAll("\t", "    ").length) + digits + 10}ch`;
    const watcher = new IntersectionObserver(
      (entries) => {
        for (const { isIntersecting, target } of entries) if (isIntersecting) this.fill(target);
      },
      { root: this.code, rootMargin: "400px" },
    );
    for (let first = 0; first < this.rows.length; first += chunkRows) {
      const count = Math.min(chunkRows, this.rows.length - first);
      const chunk = add(this.all, "div", this.text(first, first + count - 1), "chunk unseen");
      chunk.dataset.first = first;
      chunk.style.minHeight = `calc(${count} * var(--row))`;
      watcher.observe(chunk);
    }
  }

  fill(chunk) {
    if (!chunk?.classList.contains("unseen")) return;
    chunk.classList.remove("unseen");
    chunk.textContent = "";
    const first = Number(chunk.dataset.first);
    for (let index = first; index < Math.min(first + chunkRows, this.rows.length); index++)
      this.addRow(chunk, index);
  }

  addRow(chunk, index) {
    const { number, text, key } = this.rows[index];
    const row = add(chunk, "div", "", number ? "row" : "row heading");
    Object.assign(row.dataset, { number, index }, key && { key });
    this.elements.set(index, row);
    if (this.gutter) this.gutter(add(row, "span", "", "count"), key);
    addColoured(row, text, stages[this.stage].syntax);
    for (const [name, indices] of Object.entries(this.marks))
      row.classList.toggle(name, indices.includes(index));
    const advice = remarks.get(key)?.filter(isAdvice) ?? [];
    row.classList.toggle("advised", advice.length > 0);
    if (this.stage !== "source") return;
    row.classList.toggle("wasteful", Boolean(facts.get(key)?.wasteful));
    for (const remark of advice) add(chunk, "p", remark.text, "note");
  }

  /** The first gutter must come before any row is seen. */
  showCounts(gutter) {
    this.gutter = gutter;
    for (const row of this.elements.values()) gutter(row.firstChild, row.dataset.key);
  }

  mark(name, indices = []) {
    for (const index of this.marks[name]) this.elements.get(index)?.classList.remove(name);
    this.marks[name] = indices;
    for (const index of indices) this.elements.get(index)?.classList.add(name);
  }

  /** The kernel in whose code the cursor is. */
  kernel() {
    const [name] = [...this.starts].findLast(([, start]) => start <= this.marks.cursor[0]) ?? [];
    return map.kernels.find((kernel) => kernel.name === name);
  }

  select(key, kernel, keepsCursor) {
    const indices = this.byKey.get(key) ?? [];
    this.mark("selected", indices);
    // One line may be in many kernels.
    const start = this.starts.get(kernel?.name) ?? 0;
    const nearest = indices.find((index) => index >= start) ?? indices[0];
    this.setCursor(keepsCursor ? this.marks.cursor[0] : nearest);
  }

  setCursor(index) {
    this.mark("cursor", index === undefined ? [] : [index]);
    const { selected } = this.marks;
    this.matches.textContent =
      selected.length > 1 ? `${selected.indexOf(index) + 1} of ${selected.length}` : "";
    this.reveal();
  }

  reveal() {
    const [index] = this.marks.cursor;
    if (index === undefined || this.section.hidden) return;
    // Notes make a chunk taller, so its neighbours must have theirs first.
    for (const step of [-1, 0, 1]) this.fill(this.all.children[Math.floor(index / chunkRows) + step]);
    const row = this.elements.get(index).getBoundingClientRect();
    const top = row.top - this.code.getBoundingClientRect().top;
    if (top < 0 || top + 3 * row.height > this.code.clientHeight)
      this.code.scrollTop += top - this.code.clientHeight / 3;
  }

  visit(step) {
    const { selected, cursor } = this.marks;
    if (selected.length) this.setCursor(selected.at((selected.indexOf(cursor[0]) + step) % selected.length));
  }

  moveTo(index) {
    this.mark("cursor", [index]);
    this.onSelect(this.rows[index].key, this);
  }

  step(direction) {
    const seen = Math.floor((this.code.scrollTop / this.code.scrollHeight) * this.rows.length);
    let index = (this.marks.cursor[0] ?? seen - direction) + direction;
    while (this.rows[index] && !this.rows[index].key) index += direction;
    if (this.rows[index]) this.moveTo(index);
  }

  press(event) {
    const action =
      event.ctrlKey || event.metaKey
        ? { a: () => getSelection().selectAllChildren(this.all) }[event.key]
        : {
            ArrowDown: () => this.step(1),
            ArrowUp: () => this.step(-1),
            n: () => this.visit(1),
            p: () => this.visit(-1),
          }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /** The row and the column of one end of a range; `isEnd` says which. */
  locate(node, offset, isEnd) {
    const element = node instanceof Element ? node : node.parentElement;
    const holder = element.closest(".row, .unseen");
    if (holder) {
      const before = new Range();
      before.setStart(holder, 0);
      before.setEnd(node, offset);
      const lines = before.toString().split("\n");
      const first = Number(holder.dataset.index ?? holder.dataset.first);
      return [first + lines.length - 1, lines.at(-1).length];
    }
    // In a note, or between two rows or chunks: the start of the next row.
    let next = element.closest(".note") ?? node.childNodes[offset];
    while (next?.matches(".note")) next = next.nextSibling;
    next ??= element.closest(".chunk")?.nextSibling;
    const index = next?.dataset.index ?? next?.dataset.first;
    return [Number(index ?? (isEnd || next === null ? this.rows.length : 0)), 0];
  }

  /** The text in a range of the page, with no numbers, counts or notes. */
  textIn(range) {
    const [first, from] = this.locate(range.startContainer, range.startOffset, false);
    const [last, to] = this.locate(range.endContainer, range.endOffset, true);
    const whole = last > first ? `${this.text(first, last - 1)}\n` : "";
    return (whole + (this.rows[last]?.text.slice(0, to) ?? "")).slice(from);
  }
}
