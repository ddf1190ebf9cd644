// The table of all kernels.

import { metrics } from "./counts.js";
import { add, addButton, grouped, isAdvice, keyOf, map, nameOf, profiled, shortened } from "./model.js";

const adviceOf = (kernel) => kernel.remarks.filter(isAdvice);
const resource = (name) => (kernel) => kernel.resources?.[name];
const counted = (countOf) => (kernel) => kernel.counts && countOf(kernel.counts);

const textColumns = {
  Kernel: nameOf,
  Line: (kernel) => shortened(keyOf(kernel)),
  Mapping: (kernel) => kernel.mapping,
};
const amountColumns = {
  Registers: resource("registers"),
  "Local bytes": resource("stack_bytes"),
  "Shared bytes": resource("shared_bytes"),
  "Spilled bytes": resource("spill_store_bytes"),
  Advice: (kernel) => adviceOf(kernel).length,
  ...(profiled && {
    Launches: (kernel) => kernel.counts?.launches ?? 0,
    Instructions: counted(metrics["Warp instructions"]),
    "Wasted sectors": counted(metrics["Wasted sectors"]),
  }),
};

export const linkTo = (kernel) => `#${new URLSearchParams({ kernel: kernel.name })}`;

export class Overview {
  constructor(onSelect) {
    this.body = document.querySelector("tbody");
    this.rows = new Map(map.kernels.map((kernel) => [kernel, this.addRow(kernel, onSelect)]));
    const collator = new Intl.Collator("en", { numeric: true });
    for (const [title, textOf] of Object.entries(textColumns))
      this.addHeading(title, "", (a, b) => collator.compare(textOf(a), textOf(b)));
    for (const [title, amountOf] of Object.entries(amountColumns))
      this.addHeading(title, "amount", (a, b) => (amountOf(a) ?? -1) - (amountOf(b) ?? -1));
    const box = document.getElementById("filter");
    box.oninput = () => this.filter(box.value);
    this.filter("");
  }

  addRow(kernel, onSelect) {
    const row = add(this.body, "tr");
    row.onclick = () => onSelect(kernel);
    add(add(row, "td", "", "text"), "a", nameOf(kernel)).href = linkTo(kernel);
    for (const textOf of Object.values(textColumns).slice(1)) add(row, "td", textOf(kernel), "text");
    for (const cell of row.children) cell.title = cell.textContent;
    for (const [title, amountOf] of Object.entries(amountColumns)) {
      const amount = amountOf(kernel);
      const cell = add(row, "td", amount === undefined ? "" : grouped(amount), "amount");
      cell.classList.toggle("perf", title === "Advice" && amount > 0);
    }
    return row;
  }

  /** Amounts start with the largest, which are what one looks for. */
  addHeading(title, className, compare) {
    const heading = add(document.querySelector("thead tr"), "th", "", className);
    addButton(heading, title, `Sort by ${title}`, () => {
      const descends = heading.ariaSort ? heading.ariaSort === "ascending" : className === "amount";
      for (const other of heading.parentElement.children) other.ariaSort = null;
      heading.ariaSort = descends ? "descending" : "ascending";
      for (const kernel of map.kernels.toSorted((a, b) => (descends ? compare(b, a) : compare(a, b))))
        this.body.append(this.rows.get(kernel));
    });
  }

  filter(query) {
    const words = query.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const [kernel, row] of this.rows) {
      const texts = Object.values(textColumns).map((textOf) => textOf(kernel));
      const whole = [...texts, ...adviceOf(kernel).map((remark) => remark.text)].join(" ").toLowerCase();
      row.hidden = !words.every((word) => whole.includes(word));
      if (!row.hidden) shown++;
    }
    const all = this.rows.size;
    document.getElementById("shown").textContent = shown < all ? `${shown} of ${all}` : all;
  }

  select(kernel) {
    this.body.querySelector(".selected")?.classList.remove("selected");
    this.rows.get(kernel)?.classList.add("selected");
    this.rows.get(kernel)?.scrollIntoView({ block: "nearest" });
  }
}
