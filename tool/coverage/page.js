// Draws the page from the JSON report in it. Only the open file and the open folders have
// elements, which keeps a large project quick. Text from the project is never read as HTML.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const files = new Map(data.files.map((file) => [file.file, file]));
const main = document.querySelector("main");
const tree = document.getElementById("tree");
const filter = document.getElementById("filter");
const jobChoice = document.getElementById("job");

function element(tag, properties, ...children) {
  const result = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) result.append(child);
  return result;
}

const span = (className, text) => element("span", { className }, text);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const addressOf = (file, line) => "#" + new URLSearchParams(line ? { file, line } : { file });

// A `<details>` whose content is made when it is first opened.
function disclosure(summary, content) {
  const result = element("details", {}, element("summary", {}, summary));
  result.fill = () => result.children.length > 1 || result.append(content());
  result.addEventListener("toggle", result.fill);
  return result;
}

function list(items, draw) {
  return element("ul", {}, items.map((item) => element("li", {}, draw(item))));
}

function linkTo({ file, line }) {
  const text = line ? `${file}:${line}` : file;
  return files.has(file) ? element("a", { href: addressOf(file, line) }, text) : text;
}

// The tree.

function treeRow(name, members) {
  const sum = (key) => members.reduce((total, file) => total + file[key], 0);
  const bar = span("bar", []);
  for (const [key, shade] of [["compiled", "all"], ["undecided"], ["missed"]]) {
    bar.appendChild(span(shade ?? key, [])).style.flex = sum(key);
  }
  const decided = sum("compiled") + sum("missed");
  const percent = decided ? `${Math.floor((100 * sum("compiled")) / decided)}%` : "?";
  return [element("span", { className: "name", title: name }, name), bar, span("percent", percent)];
}

function fileRow(name, file) {
  const row = element("a", { href: addressOf(file.file) }, treeRow(name, [file]));
  row.dataset.path = file.file;
  return row;
}

function folderContent(prefix, members) {
  const folders = new Map();
  const rows = [];
  for (const file of members) {
    const [name, below] = file.file.slice(prefix.length).split("/");
    if (below === undefined) rows.push(fileRow(name, file));
    else if (folders.has(name)) folders.get(name).push(file);
    else folders.set(name, [file]);
  }
  const inner = [...folders].map(([name, within]) => {
    const path = `${prefix}${name}/`;
    const row = disclosure(treeRow(name, within), () => folderContent(path, within));
    row.dataset.path = path;
    return row;
  });
  return element("div", {}, inner, rows);
}

function drawTree() {
  const wanted = filter.value.toLowerCase();
  const found = data.files.filter((file) => file.file.toLowerCase().includes(wanted));
  const rows = wanted ? found.map((file) => fileRow(file.file, file)) : folderContent("", found);
  tree.replaceChildren(element("div", {}, found.length ? rows : "No file matches."));
}

function revealInTree(path) {
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
  for (let level = tree; level; ) {
    const rows = [...level.querySelectorAll("[data-path]")];
    const own = rows.find((row) => row.dataset.path === path);
    own?.setAttribute("aria-current", "page");
    own?.scrollIntoView({ block: "nearest" });
    level = !own && rows.find((row) => row.fill && path.startsWith(row.dataset.path));
    if (level) {
      level.open = true;
      level.fill();
    }
  }
}

// The overview.

function drawOverview() {
  const section = (title, count, content) => (count ? [element("h2", {}, title), content].flat() : []);
  const holeRow = (hole) =>
    disclosure([span("count", counted(hole.missed, "line")), hole.needs], () =>
      list(hole.files, (part) => [linkTo(part), ` (${part.missed})`]));
  const jobRow = (job) =>
    `${job.name}: ${counted(job.compiled, "line")}${job.spare ? ", none beyond the other jobs'" : ""}`;
  const findingRow = (one) => [linkTo(one), `: ${one.severity}: ${one.message} [${one.check}]`];
  const notice = "No CI job was read, so this shows what the default options compile.";
  main.replaceChildren(element("div", {},
    data.only_defaults ? element("p", {}, notice) : [],
    section("Never compiled, by the setting that would reach it", data.holes.length,
      data.holes.map(holeRow)),
    section("Findings", data.findings.length, list(data.findings, findingRow)),
    section("Option values that no job has", data.unset.length,
      list(data.unset, (one) => `${one.option}=${one.values.map((v) => v || "''").join(" | ")}`)),
    section("Jobs", data.jobs.length, list(data.jobs, jobRow)),
    section("Not read, and may compile more", data.unread.length,
      list(data.unread, (one) => [linkTo(one), `: ${one.reason}`]))));
}

// One file.

function stretchBox(stretch) {
  const { jobs, hole } = stretch;
  const box = (shade, head) => element("div", { className: `stretch ${shade}` }, head);
  const label = (text) => element("div", { className: "label stop", tabIndex: -1 }, text);
  if (hole !== null) return box("missed", label(`no job: ${data.holes[hole].needs}`));
  if (!jobs.length) {
    return box("undecided", label("undecided: it depends on a job's machine, or on unread code"));
  }
  if (jobChoice.value && !jobs.includes(Number(jobChoice.value))) {
    return box("missed", label(`not this job, but ${counted(jobs.length, "other")}`));
  }
  const names = () => list(jobs, (index) => data.jobs[index].name);
  if (jobs.length === data.jobs.length) return box("all", []);
  const title = jobs.length === 1 ? `only ${data.jobs[jobs[0]].name}` : counted(jobs.length, "job");
  return box(jobs.length === 1 ? "one" : "some", disclosure(title, names));
}

function drawFile(file) {
  const lines = file.text.replace(/\r?\n$/, "").split(/\r?\n/);
  const findings = data.findings.filter((one) => one.file === file.file);
  const source = element("div", { className: "source" });
  let next = 1;
  const fillUpTo = (box, last) => {
    for (; next <= last; next++) {
      const row = element("div", { className: "row", id: `line-${next}` }, lines[next - 1] ?? "");
      box.appendChild(row).dataset.line = next;
      for (const one of findings.filter((each) => Math.max(each.line, 1) === next)) {
        box.append(element("div", { className: `finding stop ${one.severity}`, tabIndex: -1 },
          `${one.severity}: ${one.message} [${one.check}]`));
      }
    }
    source.append(box);
  };
  const plain = () => element("div", { className: "stretch plain" });
  for (const stretch of file.stretches) {
    fillUpTo(plain(), stretch.lines[0][0] - 1);
    fillUpTo(stretchBox(stretch), stretch.lines.at(-1)[1]);
  }
  fillUpTo(plain(), lines.length);
  const counts = `${file.compiled} lines compiled, ${file.missed} not, ${file.undecided} undecided`;
  main.replaceChildren(element("h2", {}, file.file, element("small", {}, counts)), source);
}

function draw() {
  const address = new URLSearchParams(location.hash.slice(1));
  const file = files.get(address.get("file"));
  if (file) drawFile(file);
  else drawOverview();
  revealInTree(file?.file ?? "");
  main.scrollTo(0, 0);
  document.getElementById(`line-${address.get("line")}`)?.scrollIntoView({ block: "center" });
}

// The keyboard.

function moveFocus(stops, step) {
  const at = stops.indexOf(document.activeElement);
  const target = stops.at(at < 0 ? Math.min(step, 0) : (at + step) % stops.length);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: main.contains(target) ? "center" : "nearest" });
}

const treeStops = () =>
  [...tree.querySelectorAll("a, summary")].filter((row) =>
    !(row.matches("summary") ? row.parentElement : row).parentElement.closest("details:not([open])"));

const shortcuts = {
  "/": () => filter.focus(),
  n: () => moveFocus([...main.querySelectorAll(".stop")], 1),
  p: () => moveFocus([...main.querySelectorAll(".stop")], -1),
  t: () => (tree.querySelector("[aria-current]") ?? treeStops()[0])?.focus(),
  o: () => (location.hash = ""),
};

function actionFor({ key, target }) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && target.closest("nav")) return () => moveFocus(treeStops(), step);
  if (target === filter) return key === "Enter" && (() => tree.querySelector("a")?.click());
  if (target.matches("nav summary") && (key === "ArrowRight" || key === "ArrowLeft")) {
    return () => (target.parentElement.open = key === "ArrowRight");
  }
  return target !== jobChoice && shortcuts[key];
}

document.addEventListener("keydown", (event) => {
  const action = !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
window.addEventListener("hashchange", () => {
  draw();
  main.focus();
});
filter.addEventListener("input", drawTree);
jobChoice.addEventListener("change", () => {
  const top = main.scrollTop;
  draw();
  main.scrollTop = top;
});

document.title = document.getElementById("home").textContent = `Build coverage of ${data.project}`;
document.getElementById("summary").textContent = data.summary;
data.jobs.forEach((job, index) => jobChoice.append(new Option(job.name, index)));
drawTree();
draw();
