// Text enters the page only through `element`, which appends it as text and never as markup.
const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const MARKS = {
  p: ["\u2713", "passed"],
  f: ["\u2715", "failed"],
  u: ["\u2205", "undeclared, a failure"],
  h: ["?", "could not judge"],
  n: ["\u2013", "not applicable"],
};
const DRAWN = new Set(["svg", "rect", "line", "circle", "path", "text", "title"]);

function element(tag, attributes, ...children) {
  const made = DRAWN.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter((child) => child !== false));
  return made;
}

const mark = (code) => element("span", { class: `mark ${code}`, title: MARKS[code][1] }, MARKS[code][0]);

function table(headers, rows, numbersFrom = Infinity) {
  const cell = (tag) => (content, column) => element(tag, { class: column >= numbersFrom && "number" }, content);
  const line = (tag) => (cells) => element("tr", {}, cells.map(cell(tag)));
  const parts = [element("thead", {}, line("th")(headers)), element("tbody", {}, rows.map(line("td")))];
  return element("div", { class: "scroll" }, element("table", {}, parts));
}

const figure = (value) => (value === null ? "\u2013" : String(Number(value.toPrecision(5))));
