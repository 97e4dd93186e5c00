// What the report gives this page, and the few helpers that put words on it.
const given = JSON.parse(document.getElementById("given").textContent);

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) =>
  `${number(count)} ${noun}${count === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;
const longDate = (day) =>
  new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
const phrase = (key, values = {}) => given.phrases[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}
