// Shows the report that `report.rs` wrote. Whatever comes from the module goes on the page as text nodes.
"use strict";

/**
 * @typedef {{name: string, about: ?string, function: ?string, instructions: number, microseconds: number,
 *            changed: number[], dropped: string[], growth: number, isIdle: boolean}} Step
 * @typedef {{name: string, rows: string}} Version A part of the module, as the rows that `diff.rs` gives.
 * @typedef {{kind: string, text: string, line: number, folded?: Row[]}} Row
 */

const ROW_HEIGHT = 19;
const CONTEXT = 3;
const ROW_CLASSES = { "+": "plus", "-": "minus", "~": "tilde", " ": "" };
const STAGES = { read: "The module as it was read", write: "The IR that is written as SPIR-V" };
const NUMBERS = new Intl.NumberFormat("en");
const TOKENS = new RegExp(
  [
    /(?<mark>\x01[^\x02]*\x02)/,
    /(?<note>\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]|"(?:\\.|[^"\\])*")/,
    /(?<local>[%^][\w.]+)/,
    /(?<global>@[\w.]+)/,
    /(?<control>\b(?:fn|else|If|Loop|Block|Switch|Case|Exit|Next|Fallthrough|Return|ReturnValue|Unreachable|Kill)\b)/,
    /(?<opcode>(?<=^\s*|= )[A-Z]\w*)/,
    /(?<type>\b(?:[iuf]\d+|bool|void|vec\d+|mat\d|ptr|array|struct)\b)/,
    /(?<number>-?\b\d[\w.]*(?:(?<=e)-\w+)?|\b(?:true|false|undef|null)\b)/,
    /\w+/,
  ].map((pattern) => pattern.source).join("|"),
  "g",
);

/** @type {{input: string, version: string, bytes: number[], notices: string[], declarations: string, steps: Step[], versions: Version[]}} */
let report;
/** The line that declares each global. @type {Map<string, string>} */
const globals = new Map();
const state = { step: 0, part: "", isWhole: false, /** @type {number[]} */ listed: [], /** @type {Row[]} */ rows: [] };

/** @param {string} id */
const $ = (id) => document.getElementById(id);
/** @param {number} n */
const count = (n) => NUMBERS.format(n);
/** @param {number} n */
const signed = (n) => (n === 0 ? "0" : (n < 0 ? "−" : "+") + count(Math.abs(n)));
/** @param {number} microseconds */
const duration = (microseconds) =>
  microseconds < 1000 ? `${microseconds.toFixed(microseconds < 10 ? 1 : 0)} µs` : `${(microseconds / 1000).toFixed(1)} ms`;
/** @param {number[]} numbers */
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 1);
/** @param {number} growth */
const growthClass = (growth) => (growth > 0 ? "larger" : "smaller");

/** @param {string} tag @param {string} className @param {...(Node|string)} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Unlike `replaceChildren`, this takes any number. @param {Element} parent @param {Node[]} children */
function fill(parent, children) {
  const fragment = new DocumentFragment();
  children.forEach((child) => fragment.append(child));
  parent.replaceChildren(fragment);
}

// ---- Totals and charts

function showTotals() {
  const { input, steps, bytes, notices } = report;
  document.title = `${input} – Planish`;
  $("tool").textContent = `planish ${report.version} explain`;
  $("input").textContent = $("input").title = input;
  const change = (/** @type {number} */ from, /** @type {number} */ to) =>
    [`${count(from)} → ${count(to)}`, `${signed(Math.round((100 * (to - from)) / Math.max(from, 1)))}%`];
  const runs = steps.slice(1, -1);
  const totals = [
    ["SPIR-V bytes", ...change(bytes[0], bytes[1])],
    ["IR instructions", ...change(steps[0].instructions, steps.at(-1).instructions)],
    ["Runs of passes", count(runs.length), `${count(runs.filter((step) => !step.isIdle).length)} changed the code`],
    ["Time", duration(steps.reduce((sum, step) => sum + step.microseconds, 0)), ""],
  ];
  fill($("totals"), totals.map(([name, value, remark]) =>
    element("div", "", element("dt", "", name), element("dd", "", value, element("small", "", remark)))));
  $("notices").textContent = notices.join("\n");
  $("notices").hidden = notices.length === 0;
}

function showPasses() {
  /** @type {Map<string, {name: string, runs: number, growth: number, microseconds: number}>} */
  const totals = new Map();
  for (const { name, growth, microseconds } of report.steps) {
    const total = totals.get(name) ?? { name, runs: 0, growth: 0, microseconds: 0 };
    totals.set(name, { name, runs: total.runs + 1, growth: total.growth + growth, microseconds: total.microseconds + microseconds });
  }
  const passes = [...totals.values()];
  const [most, longest] = [largest(passes.map((pass) => Math.abs(pass.growth))), largest(passes.map((pass) => pass.microseconds))];
  const [unit, scale, digits] = longest < 1000 ? ["µs", 1, 0] : ["ms", 1000, longest < 100000 ? 2 : 0];
  const meter = (/** @type {string} */ className, /** @type {number} */ share) => {
    const bar = element("span", `meter ${className}`);
    bar.style.width = share === 0 ? "0" : `max(2px, ${100 * share}%)`;
    return bar;
  };
  const rows = passes.map(({ name, runs, growth, microseconds }) => {
    const row = element("button", "", element("span", "name", name),
      meter(growthClass(growth), Math.abs(growth) / most), element("span", "figure", growth === 0 ? "" : signed(growth)),
      meter("time", microseconds / longest), element("span", "figure", (microseconds / scale).toFixed(digits)));
    row.title = `${name}: ${count(runs)} ${runs === 1 ? "run" : "runs"}. Click to list only these.`;
    row.dataset.name = name;
    row.onclick = () => {
      $("filter").value = $("filter").value === name ? "" : name;
      listSteps();
    };
    return row;
  });
  const heading = () => element("div", "columns", element("span", "name", "By pass"), element("span", "figure", "instructions"), element("span", "figure", unit));
  const half = rows.length > 9 ? Math.ceil(rows.length / 2) : rows.length;
  $("passes").style.gridTemplateRows = `repeat(${half + 1}, auto)`;
  fill($("passes"), [rows.slice(0, half), rows.slice(half)].flatMap((column) => (column.length ? [heading(), ...column] : [])));
}

/** The size after each step above, and its time below. */
function drawTimeline() {
  const svg = $("timeline");
  const { width, height } = svg.getBoundingClientRect();
  const charted = [...report.steps.keys()].filter((index) => $("idle").checked || !report.steps[index].isIdle);
  const steps = charted.map((index) => report.steps[index]);
  const [left, top, timeHeight] = [56, 12, 30];
  const [base, slot] = [height - timeHeight - 16, (width - left) / steps.length];
  const [most, longest] = [largest(steps.map((step) => step.instructions)), largest(steps.map((step) => step.microseconds))];
  const x = (/** @type {number} */ position) => left + position * slot;
  const y = (/** @type {number} */ instructions) => base - ((base - top) * instructions) / most;
  const shape = (/** @type {string} */ tag, /** @type {Object} */ attributes, text = "") => {
    const made = document.createElementNS(svg.namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.textContent = text;
    return made;
  };
  const stairs = `M${left},${y(steps[0].instructions)}` + steps.map((step, at) => `V${y(step.instructions)}H${x(at + 1)}`).join("");
  const barWidth = Math.max(1, slot * 0.7);
  const bars = steps.map((step, at) => `M${x(at + 0.15)},${height}v${-Math.max(1, (timeHeight * step.microseconds) / longest)}h${barWidth}V${height}z`);
  const ticks = [0, Math.round(most / 2), most].flatMap((size) => [
    shape("path", { class: "grid", d: `M${left},${y(size)}H${width}` }),
    shape("text", { x: left - 8, y: y(size) }, count(size)),
  ]);
  const current = charted.indexOf(state.step);
  fill(svg, [
    shape("path", { class: "area", d: `${stairs}V${base}H${left}z` }),
    ...ticks,
    shape("path", { class: "size", d: stairs }),
    shape("path", { class: "time", d: bars.join("") }),
    shape("text", { x: left - 8, y: height - timeHeight + 2 }, duration(longest)),
    shape("text", { x: left - 8, y: height - 6 }, "time"),
    shape("rect", { class: "cursor", x: x(current), y: top, width: current < 0 ? 0 : Math.max(2, slot), height: height - top }),
  ]);

  const under = (/** @type {MouseEvent} */ event) => {
    const position = Math.floor((event.clientX - svg.getBoundingClientRect().left - left) / slot);
    return charted[Math.min(Math.max(position, 0), charted.length - 1)];
  };
  svg.onclick = (event) => go(under(event));
  svg.onmousemove = (event) => showReading(under(event));
  svg.onmouseleave = () => showReading(state.step);
}

/** @param {number} index */
function showReading(index) {
  const step = report.steps[index];
  $("reading").textContent = `${count(step.instructions)} after ${step.name}${step.function ? ` on ${step.function}` : ""}`;
}

// ---- The list of steps

function listSteps() {
  const wanted = $("filter").value.trim().toLowerCase();
  const isPass = report.steps.some((step) => step.name === wanted);
  const matches = (/** @type {Step} */ step) =>
    isPass ? step.name === wanted : `${step.name} ${step.function ?? ""}`.toLowerCase().includes(wanted);
  state.listed = [...report.steps.keys()].filter((index) => matches(report.steps[index]) && ($("idle").checked || !report.steps[index].isIdle));
  const sections = [];
  let last;
  for (const index of state.listed) {
    const step = report.steps[index];
    if (last?.function !== step.function) {
      sections.push(element("section", "", element("h3", "", step.function ?? "whole module")));
    }
    const button = element("button", step.isIdle ? "idle" : "", element("span", "name", step.name),
      element("span", growthClass(step.growth), step.growth === 0 ? "" : signed(step.growth)), element("small", "", duration(step.microseconds)));
    button.id = `step-${index}`;
    button.onclick = () => go(index);
    sections.at(-1).append(button);
    last = step;
  }
  // A section that is out of sight is not laid out, so its height is given.
  sections.forEach((section) => (section.style.containIntrinsicHeight = `${6 + 22 * section.childElementCount}px`));
  fill($("steps"), sections.length ? sections : [element("p", "", "No such step changed the code.")]);
  $("passes").querySelectorAll("button").forEach((row) => (row.ariaPressed = row.dataset.name === wanted));
  markStep();
}

function markStep() {
  $("steps").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = $(`step-${state.step}`);
  button?.setAttribute("aria-current", "true");
  button?.scrollIntoView({ block: "nearest" });
}

/** The address holds the step, so links and the browser's history work. @param {number} index */
function go(index) {
  location.hash = `#${index}`;
}

/** The version that each part has after a step. @param {number} index */
function partsAfter(index) {
  /** @type {Map<string, number>} */
  const parts = new Map();
  for (const { changed, dropped } of report.steps.slice(0, index + 1)) {
    changed.forEach((version) => parts.set(report.versions[version].name, version));
    dropped.forEach((name) => parts.delete(name));
  }
  return parts;
}

function showStep() {
  const { steps, versions } = report;
  const asked = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : Infinity;
  // To begin with, show the step that gained most.
  state.step = asked < steps.length ? asked : steps.reduce((best, step, index) => (step.growth < steps[best].growth ? index : best), 0);
  const step = steps[state.step];
  $("step").replaceChildren(step.name, element("span", "", step.function ?? ""));
  $("about").textContent = (step.about ?? STAGES[step.name] ?? "A change that was asked for") + (step.isIdle ? ". It found nothing to do." : "");
  $("dropped").textContent = $("dropped").title = `No longer called: ${step.dropped.join(", ")}`;
  $("dropped").hidden = step.dropped.length === 0;

  const changed = new Set(state.step === 0 ? [] : step.changed.map((version) => versions[version].name));
  const names = [...partsAfter(state.step).keys()];
  fill($("part"), names.map((name) => new Option(changed.has(name) ? `${name} •` : name, name)));
  const preferred = [step.function, changed.has(state.part) && state.part, ...changed, state.part, "@main", names.at(-1)];
  showPart(preferred.find((name) => names.includes(name)));
  markStep();
  drawTimeline();
  showReading(state.step);
}

// ---- The code

/** @param {string} name */
function showPart(name) {
  $("part").value = state.part = name;
  const version = partsAfter(state.step).get(name);
  const isNew = state.step > 0 && report.steps[state.step].changed.includes(version);
  let line = 0;
  const all = report.versions[version].rows.split("\n").slice(0, -1)
    .filter((row) => isNew || row[0] !== "-")
    .map((row) => (isNew ? row : ` ${row.slice(1).replace(/[\x01\x02]/g, "")}`))
    .map((row) => ({ kind: row[0], text: row.slice(1), line: row[0] === "-" ? 0 : ++line }));
  const tally = (/** @type {string} */ kind) => all.filter((row) => row.kind === kind).length;
  fill($("counts"), [["+", "added", "Lines added"], ["-", "removed", "Lines removed"], ["~", "changed", "Lines with other operands"]]
    .filter(([kind]) => tally(kind) > 0)
    .map(([kind, className, title]) => Object.assign(element("span", className, kind.replace("-", "−") + count(tally(kind))), { title })));

  const isWhole = state.isWhole || all.every((row) => row.kind === " ");
  $("whole").ariaPressed = isWhole;
  $("changes").ariaPressed = !isWhole;
  state.rows = isWhole ? all.filter((row) => row.kind !== "-") : fold(all);
  $("sheet").style.width = `${largest(all.map((row) => row.text.length)) + 12}ch`;
  $("code").scrollTop = 0;
  drawRows();
}

/** Replaces each run of rows that is far from any change by one row. @param {Row[]} rows */
function fold(rows) {
  /** @type {Row[]} */
  const shown = [];
  rows.forEach((row, at) => {
    if (rows.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some((near) => near.kind !== " ")) {
      shown.push(row);
    } else if (shown.at(-1)?.folded) {
      shown.at(-1).folded.push(row);
    } else {
      shown.push({ kind: " ", text: "", line: 0, folded: [row] });
    }
  });
  return shown.flatMap((row) => (row.folded?.length <= 2 ? row.folded : [row]));
}

/** Only the rows in view exist, so a function of any length is shown at once. */
function drawRows() {
  const { scrollTop, clientHeight } = $("code");
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - 100);
  const visible = state.rows.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 200);
  $("sheet").style.height = `${state.rows.length * ROW_HEIGHT}px`;
  $("sheet").style.paddingTop = `${first * ROW_HEIGHT}px`;
  fill($("rows"), visible.map((row) => {
    if (!row.folded) {
      const made = element("div", `row ${ROW_CLASSES[row.kind]}`, ...highlight(row.text));
      made.dataset.gutter = `${row.line || ""} ${row.kind}`;
      return made;
    }
    const button = element("button", "row fold", `${count(row.folded.length)} unchanged lines`);
    button.dataset.gutter = "⋯  ";
    button.onclick = () => {
      state.rows = state.rows.flatMap((other) => (other === row ? row.folded : [other]));
      drawRows();
    };
    return button;
  }));
}

/** @param {string} text @returns {(Node|string)[]} */
function highlight(text) {
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    if (kind && kind !== "local" && pieces.length < 2000) {
      const token = kind === "mark" ? element("mark", "", match[0].slice(1, -1)) : element("span", kind, match[0]);
      if (globals.has(match[0])) token.title = globals.get(match[0]);
      pieces.push(text.slice(done, match.index), token);
      done = match.index + match[0].length;
    }
  }
  return [...pieces, text.slice(done).replace(/[\x01\x02]/g, "")];
}

/** Scrolls to the start of the next run of changed rows, up or down. @param {number} direction */
function seekChange(direction) {
  const starts = (/** @type {number} */ at) => state.rows[at].kind !== " " && (state.rows[at - 1]?.kind ?? " ") === " ";
  let at = Math.round($("code").scrollTop / ROW_HEIGHT) + CONTEXT + direction;
  while (state.rows[at] && !starts(at)) at += direction;
  if (state.rows[at]) $("code").scrollTop = (at - CONTEXT) * ROW_HEIGHT;
}

/** @param {boolean} isWhole */
function setWhole(isWhole) {
  state.isWhole = isWhole;
  showPart(state.part);
}

addEventListener("DOMContentLoaded", () => {
  report = JSON.parse($("report").textContent);
  report.steps.forEach((step, index, steps) => {
    step.growth = step.instructions - steps[Math.max(0, index - 1)].instructions;
    step.isIdle = step.changed.length + step.dropped.length === 0 && index < steps.length - 1;
  });
  for (const line of report.declarations.split("\n").filter((line) => line.startsWith("@"))) {
    globals.set(line.match(/^@[\w.]*/)[0], line.slice(0, 400));
  }
  document.body.style.setProperty("--row", `${ROW_HEIGHT}px`);

  $("filter").oninput = listSteps;
  $("idle").onchange = () => (listSteps(), drawTimeline());
  $("part").onchange = () => showPart($("part").value);
  $("code").onscroll = drawRows;
  $("changes").onclick = () => setWhole(false);
  $("whole").onclick = () => setWhole(true);
  $("previous").onclick = () => seekChange(-1);
  $("next").onclick = () => seekChange(1);
  const keys = {
    j: () => go(state.listed.find((index) => index > state.step) ?? state.step),
    k: () => go(state.listed.findLast((index) => index < state.step) ?? state.step),
    n: () => seekChange(1),
    p: () => seekChange(-1),
    w: () => setWhole(!state.isWhole),
  };
  onkeydown = (event) => {
    if (!event.target.matches("#filter, select") && !event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
  };
  onhashchange = showStep;
  onresize = () => (drawTimeline(), drawRows());

  showTotals();
  showPasses();
  listSteps();
  showStep();
});
