// The source map, as the page asks it. A key names one line of the user's.

export const map = JSON.parse(document.getElementById("data").textContent);
export const keyOf = (place) => `${place.file}:${place.line}`;
export const facts = new Map(map.lines.map((line) => [keyOf(line), line]));
export const remarks = Map.groupBy(map.remarks, keyOf);
export const isAdvice = (remark) => remark.kind === "perf";
export const profiled = map.kernels.some((kernel) => kernel.counts);

const folder = map.files.reduce(
  (shared, { name }) => {
    while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
    return shared;
  },
  map.files[0]?.name.replace(/[^/]*$/, ""),
);

/** A file's name or a key, without the folder that all files share. */
export const shortened = (path) => (path.startsWith(folder) ? path.slice(folder.length) : path);

/** A kernel's name without the tag that a link gives it. */
export const nameOf = (kernel) => kernel.name.split("$")[0];

/** All text goes in through textContent, so none of it is read as markup. */
export function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

export function addButton(parent, text, label, action) {
  return Object.assign(add(parent, "button", text), {
    type: "button",
    title: label,
    ariaLabel: label,
    onclick: action,
  });
}

/** Copies, and says so on the button. A page served by plain HTTP has no `navigator.clipboard`. */
export function copyText(text, button) {
  const give = (event) => {
    event.preventDefault();
    event.stopPropagation();
    event.clipboardData.setData("text/plain", text);
  };
  window.addEventListener("copy", give, true);
  button.dataset.outcome = document.execCommand("copy") ? "\u2713" : "\u2717";
  window.removeEventListener("copy", give, true);
  button.onblur = button.onpointerleave = () => delete button.dataset.outcome;
}

/** The rows of a stage. A file's heading has no number. */
export function rowsOf(stage) {
  if (stage === "source")
    return map.files.flatMap((file) => [
      ...(map.files.length > 1 ? [{ number: "", text: shortened(file.name) }] : []),
      ...file.text.map((text, index) => ({
        number: index + 1,
        text,
        key: keyOf({ file: file.name, line: index + 1 }),
      })),
    ]);
  const keys = new Map();
  for (const line of map.lines) for (const number of line[stage]) keys.set(number, keyOf(line));
  return map.text[stage].map(([number, text]) => ({ number, text, key: keys.get(number) }));
}

/** The row at which each function of a stage starts, in order. */
export function startsOf(stage, rows) {
  if (stage !== "cuda") return new Map(Object.entries(map.starts[stage] ?? {}));
  // The files of a program come in the order of their kernels.
  const waiting = Map.groupBy(map.kernels, nameOf);
  const starts = new Map();
  let heading;
  for (const [index, { text }] of rows.entries()) {
    if (/^\/\/ .*:\d+: /.test(text)) heading = index;
    const kernel = waiting.get(text.match(/(\w+_gpu\w*)\(/)?.[1])?.shift();
    if (kernel) starts.set(kernel.name, heading ?? index);
    if (kernel) heading = undefined;
  }
  return starts;
}

/** The kernels whose regions hold a line; those that ran come first. */
export function kernelsAt(key) {
  const colon = key.lastIndexOf(":");
  const file = key.slice(0, colon);
  const line = Number(key.slice(colon + 1));
  return map.kernels
    .filter((each) => each.file === file && each.line <= line && line <= Math.max(each.line, each.last_line))
    .sort((a, b) => !a.counts - !b.counts);
}

export const grouped = new Intl.NumberFormat("en").format;
