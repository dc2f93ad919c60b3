"use strict";
// Users' text enters the page only through `append` and `title`, which never read it as markup.

const STATUSES = ["actual", "possible", "negated", "cancelled"];
const STEP = 20;
const MOST_BARS = 450;
const UNDATED = "undated";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const filters = byId("filters").elements;
const search = byId("search").elements;
const cells = data.counts.map(([type, status, period, mentions, groups]) => (
  { type, status, period: period || UNDATED, mentions, groups }
));
let shown = STEP;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");
const sum = (some, unit = filters.unit.value) => some.reduce((total, cell) => total + cell[unit], 0);
const distinct = (field) => [...new Set(cells.map((cell) => cell[field]))].sort();
const fits = (item, ...fields) => fields.every((f) => !filters[f].value || filters[f].value === item[f]);
const periodOf = (date) => date?.slice(0, data.period === "day" ? 10 : 7) ?? UNDATED;

function grouped(some, field) {
  const groups = new Map();
  for (const cell of some) groups.get(cell[field])?.push(cell) ?? groups.set(cell[field], [cell]);
  return groups;
}

function byStatus(some) {
  return STATUSES.map((status) => [status, sum(some.filter((cell) => cell.status === status))]);
}

function bar(name, some, side, longest) {
  const parts = byStatus(some);
  const title = `${name}: ${parts.map(([status, count]) => `${number(count)} ${status}`).join(", ")}`;
  const made = element("span", { className: "bar", title }, ...parts.map(
    ([status, count]) => element("i", { className: status, style: `flex: ${count}` }),
  ));
  made.style[side] = `${100 * sum(some) / longest}%`;
  return made;
}

function selectable(made, field, value) {
  made.classList.toggle("dimmed", !fits({ [field]: value }, field));
  made.onclick = () => {
    filters[field].value = filters[field].value === value ? "" : value;
    update();
  };
  return made;
}

function plotTypes() {
  const types = [...grouped(cells.filter((cell) => fits(cell, "status", "period")), "type")];
  types.sort((a, b) => sum(b[1]) - sum(a[1]));
  byId("by-type-title").textContent = `By type, in ${filters.unit.value}`;
  byId("by-type").replaceChildren(...types.map(([type, some]) => selectable(
    element("button", {}, element("span", {}, type), bar(type, some, "width", sum(types[0][1])),
      element("b", {}, number(sum(some)))),
    "type", type,
  )));
}

// Periods without events keep their place on the axis, unless a stray date would stretch it.
function axis() {
  const dated = distinct("period").filter((period) => period !== UNDATED);
  const periods = new Set();
  for (const day = new Date(dated[0]); day <= new Date(dated.at(-1)); day.setUTCDate(day.getUTCDate() + 1)) {
    periods.add(periodOf(day.toISOString()));
    if (periods.size > MOST_BARS) return dated;
  }
  return [...periods];
}

function plotPeriods(periods) {
  const counted = grouped(cells.filter((cell) => fits(cell, "type", "status")), "period");
  const of = (period) => counted.get(period) ?? [];
  const highest = Math.max(0, ...periods.map((period) => sum(of(period))));
  byId("by-period-title").textContent = `By the document's ${data.period}, in ${filters.unit.value}`;
  byId("by-period").replaceChildren(...periods.map(
    (period) => selectable(bar(period, of(period), "height", highest || 1), "period", period),
  ));
  byId("by-period-note").textContent = [
    periods.length && `${periods[0]} to ${periods.at(-1)}; the highest bar is ${number(highest)}.`,
    counted.has(UNDATED) && `${number(sum(of(UNDATED)))} are in documents with no date.`,
  ].filter(Boolean).join(" ");
}

function highlighted(characters, events) {
  const labels = characters.map(() => []);
  events.forEach((event, index) => {
    const spans = [[event.type, "", ...event.span], ...event.arguments];
    spans.forEach(([name, , start, end], place) => {
      for (let at = start; at < end; at++) labels[at]?.push({ index, name, status: place ? "" : event.status });
    });
  });
  const key = (at) => labels[at]?.map((label) => `${label.index} ${label.name}`).join();
  const pieces = [];
  for (let start = 0, end = 1; start < characters.length; end++) {
    if (key(end) === key(start)) continue;
    const text = characters.slice(start, end).join("");
    const own = labels[start];
    const trigger = own.find((label) => label.status);
    pieces.push(own.length === 0 ? text : element(trigger ? "mark" : "u", {
      className: [trigger?.status ?? "", ...own.map((label) => `of-${label.index}`)].join(" "),
      title: [...new Set(own.map((label) => label.name))].join(", "),
    }, text));
    start = end;
  }
  return pieces;
}

function eventRow(event, index, characters, text) {
  const [date, precision] = event.when;
  const when = date && (precision === "day" ? date : `the ${precision} from ${date}`);
  const focus = (on) => text.querySelectorAll(`.of-${index}`).forEach((e) => e.classList.toggle("focus", on));
  return element("tr", { onmouseenter: () => focus(true), onmouseleave: () => focus(false) },
    element("td", {}, element("span", { className: `tag ${event.status}` }, event.type)),
    element("td", { lang: "zh" }, characters.slice(...event.span).join("")),
    element("td", { className: "note" }, `${event.status}, ${event.confidence.toFixed(2)}, ${event.group}`),
    element("td", { lang: "zh" }, ...[...event.arguments, ...(when ? [["date", when]] : [])].flatMap(
      ([role, filler]) => [element("small", {}, role), filler],
    )));
}

function article([doc, events]) {
  const characters = Array.from(doc.text); // offsets count code points
  const cut = characters.length < doc.length
    ? `characters ${number(doc.offset)} to ${number(doc.offset + characters.length)} of ${number(doc.length)}` : "";
  const text = element("p", { className: "text", lang: "zh" }, ...highlighted(characters, events));
  return element("article", {},
    element("h3", { title: doc.source }, doc.id, element("span", {}, doc.date ?? ""), element("span", {}, cut)),
    text,
    element("table", {}, ...events.map((event, index) => eventRow(event, index, characters, text))));
}

function listDocuments() {
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const wanted = plain(search.text.value);
  const least = Number(search.confidence.value);
  const needsEvents = filters.type.value || filters.status.value || least;
  const found = data.documents
    .filter((doc) => fits({ period: periodOf(doc.date) }, "period"))
    .filter((doc) => (doc.plain ??= `${plain(doc.id)} ${plain(doc.text)}`).includes(wanted))
    .map((doc) => [doc, doc.events.filter((e) => fits(e, "type", "status") && e.confidence >= least)])
    .filter(([, events]) => events.length || !needsEvents);
  const held = number(data.documents.length);
  byId("sample-note").textContent = `${number(found.length)} of ${held} match.` + (
    data.documents.length < data.document_count
      ? ` The page holds a sample of the ${number(data.document_count)} documents; ceevent review --contains searches all of their events.`
      : "");
  byId("documents").replaceChildren(...found.slice(0, shown).map(article));
  byId("more").hidden = found.length <= shown;
}

function listRejects() {
  const counts = data.reject_counts.map(([reason, count]) => `${number(count)} ${reason}`).join(", ");
  byId("rejects-note").textContent = counts ? `${counts}. ${number(data.rejects.length)} are shown.` : "None.";
  byId("reject-rows").append(...data.rejects.map(
    (row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))),
  ));
}

const periods = axis();

function update() {
  shown = STEP;
  byId("legend").replaceChildren(...byStatus(cells.filter((cell) => fits(cell, "type", "period"))).map(
    ([status, count]) => element("span", { className: `tag ${status}` }, `${number(count)} ${status}`),
  ));
  plotTypes();
  plotPeriods(periods);
  listDocuments();
}

byId("title").textContent = `Events in ${data.folder}`;
byId("totals").textContent = [
  `${number(sum(cells, "mentions"))} mentions in ${number(sum(cells, "groups"))} groups, from ${number(data.document_count)} documents.`,
  "A group is one happening in one document.",
  ...data.filters.map((filter) => `Only ${filter}.`),
].join(" ");
for (const field of ["type", "status", "period"]) {
  filters[field].append(...distinct(field).map((value) => new Option(value, value)));
}
for (const form of document.forms) Object.assign(form, { oninput: update, onsubmit: () => false });
byId("more").onclick = () => {
  shown += STEP;
  listDocuments();
};
listRejects();
update();
