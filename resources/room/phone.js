"use strict";
// The room says what to show, and this draws it. People's text goes in only as text nodes.

const ROOM = location.pathname.replace(/\/$/, "").toLowerCase();
const DONT_KNOW = "I don't know";
const CLOSED = "The room is closed.";
const SETTLE_MS = 300; // A second tap this soon was meant for the card before.
const WIDTH = 320;
// Each class's mark has this many corners, and is turned by this share of one side.
const SHAPES = [[32, 0], [4, 0.5], [3, 0], [4, 0], [3, 0.5], [5, 0], [3, 0.25], [6, 0], [3, 0.75], [5, 0.5]];
const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

let token = remembered("");
let shown = null;
let shownAt = 0;
let listening = null;
let isSending = false;
const newKey = crypto.getRandomValues(new Uint32Array(4)).join("-");

// Talking to the room

function remembered(what, value) {
  try {
    if (value !== undefined) localStorage.setItem(ROOM + what, value);
    return localStorage.getItem(ROOM + what) || "";
  } catch {
    return value || ""; // With storage blocked, it lasts as long as the page.
  }
}

// It tries until the room takes or refuses the request. Sending any of them again does no harm.
async function call(route, body, signal) {
  for (let wait = 500; !signal?.aborted; wait = Math.min(2 * wait, 4000)) {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const timer = setTimeout(giveUp, route.includes("?") ? 35000 : 10000);
    signal?.addEventListener("abort", giveUp);
    let trouble = "No connection to the room. It may have closed.";
    try {
      const response = await fetch(`${ROOM}/${route}`, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        signal: attempt.signal,
      });
      const reply = await response.json();
      if (![404, 429].includes(response.status) && response.status < 500) {
        return { status: response.status, reply };
      }
      trouble = reply.error;
      if (trouble === CLOSED || response.status === 404) showClosed(); // A new room may have the port.
    } catch {
      // It is reported below.
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
    }
    if (signal?.aborted) break;
    if (shown?.question !== CLOSED) say(`${trouble} Trying again…`, true);
    await sleep(wait * (0.5 + Math.random()));
    route = route.split("?")[0]; // A room that is back should say so at once.
  }
  return null;
}

async function listen(isCurrent = false) {
  listening?.abort();
  const { signal } = (listening = new AbortController());
  for (; ; isCurrent = true) {
    const outcome = await call(isCurrent ? `card?after=${shown.version}` : "card", null, signal);
    if (signal.aborted) return;
    if (outcome.status === 401) return askName("You are no longer in the room.");
    if (outcome.status !== 200) return refuse(outcome.reply.error);
    show(outcome.reply);
  }
}

const send = (answer) => post("answer", { card: shown.card, answer });

async function post(route, body) {
  if (isSending || performance.now() - shownAt < SETTLE_MS) return;
  isSending = true;
  listening?.abort();
  byId("answers").setAttribute("aria-busy", true);
  markChosen(body.answer);
  refuse("");
  say("Sending…");
  const { status, reply } = await call(route, body);
  isSending = false;
  byId("answers").removeAttribute("aria-busy");
  if (status === 200) show(reply);
  else refuse(reply.error);
  listen(status === 200);
}

// Drawing

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function say(words, isBad = false) {
  byId("status").textContent = words;
  byId("status").className = isBad ? "bad" : "";
}

// A refusal stays until it is dismissed, or until the person sends something else.
function refuse(words) {
  byId("refusal").hidden = !words;
  byId("refusal").firstChild.textContent = words;
}

// Each class has the colour and the shape that it has on the projector, and ⊥ is a cross.
function mark(label, x, y, size) {
  if (label === null) {
    const [a, b] = [0.8 * size, 1.6 * size];
    const d = `M${x - a} ${y - a}l${b} ${b}m0 ${-b}l${-b} ${b}`;
    return svg("path", { d, stroke: "var(--abstain)", "stroke-width": size / 2 });
  }
  const [corners, turn] = SHAPES[label % SHAPES.length];
  const scale = 1 + 3.8 / corners ** 2;
  const points = Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    return `${x + size * scale * Math.sin(angle)},${y - size * scale * Math.cos(angle)}`;
  });
  return svg("polygon", { points: points.join(" "), fill: `var(--class-${label % 10})` });
}

function drawItem(item) {
  const rows = item.cells.map(([name, value]) =>
    html("tr", {}, html("th", { scope: "row", dir: "auto" }, name), html("td", {}, html("bdi", {}, value))));
  const picture = item.image && html("img", { src: item.image, alt: "The picture to label" });
  picture?.addEventListener("load", () => picture.classList.toggle("coarse", picture.naturalWidth <= 40));
  return html("article", {},
    item.caption && html("p", { class: "quiet" }, item.caption),
    item.title && html("h2", { dir: "auto" }, item.title),
    item.text && html("p", { dir: "auto" }, item.text),
    picture,
    rows.length && html("table", {}, ...rows));
}

function drawExamples(screen) {
  const rows = screen.classes.flatMap((name, label) => {
    const pictures = (examples, kind) => examples.filter((example) => example[0] === label)
      .map(([, src]) => html("img", { src, class: kind, alt: `${kind} example of ${name}` }));
    const own = [...pictures(screen.examples, "first"), ...pictures(screen.new_examples, "new")];
    return own.length ? [html("div", { class: "examples" }, html("span", {}, name), ...own)] : [];
  });
  const note = "New examples, in gold. What do they settle?";
  return [...rows, screen.new_examples.length && html("p", { class: "quiet" }, note)];
}

function drawMap(map, kind) {
  const height = WIDTH / map.aspect;
  const at = ([x, y]) => [x * WIDTH, (1 - y) * height];
  const circle = (place, r, look) => svg("circle", { cx: at(place)[0], cy: at(place)[1], r, ...look });
  const caption = {
    class: map.rings.length > 1 ? "Label the ringed points." : "Label the ringed point.",
    tap: "Tap the map.",
    verdict: "The stronger the pink, the more it expects “I don't know” from you there.",
  }[kind];
  const axes = map.axes.map((name, index) => `${["Across", "Up"][index]}: ${name}`).join(" · ");
  const picture = svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": caption },
    ...(map.rates || []).map((rate, index) =>
      circle(map.dots[index], map.dots.length < 100 ? 12 : 6, { fill: "var(--abstain)", opacity: 0.6 * rate ** 2 })),
    ...map.dots.map((dot) => circle(dot, 1.8, { fill: "var(--faint)" })),
    ...map.marks.map((each) => mark(each[2], ...at(each), 5)),
    ...map.rings.flatMap((ring) => [
      circle(ring, 11, { fill: "none", stroke: "var(--ink)", "stroke-width": 2 }),
      circle(ring, 4, { fill: "var(--ink)" }),
    ]));
  if (kind === "tap") makeTappable(picture);
  return html("figure", {}, picture, html("figcaption", {}, axes && html("div", {}, axes), caption));
}

// The arrow keys move the guess for those who cannot tap.
function makeTappable(picture) {
  const within = (share) => Math.round(1000 * Math.min(Math.max(share, 0), 1)) / 1000;
  const pin = svg("circle", { id: "pin", r: 0, fill: "var(--accent)", stroke: "var(--ink)" });
  fill(picture, { tabindex: 0, role: "application", "aria-label": "Tap, or use the arrow keys" }, [pin]);
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect();
    send([(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height].map(within));
  });
  picture.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!way) return;
    event.preventDefault();
    send((shown.chosen || [0.5, 0.5]).map((share, axis) => within(share + 0.04 * way[axis])));
  });
}

function drawAnswers(screen) {
  if (screen.kind === "number") {
    const [min, max] = screen.range;
    const input = html("input", { id: "number", type: "number", step: "any", min, max, required: "" });
    if (min >= 0) input.inputMode = "decimal";
    input.value = screen.chosen ?? "";
    const form = html("form", { class: "wide" },
      html("label", { for: "number" }, `Your guess, from ${min} to ${max}`),
      input,
      html("button", { class: "primary" }, "Send"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      send(input.valueAsNumber);
    });
    return [form];
  }
  const isLabel = screen.kind === "class";
  return [...screen.classes, ...(isLabel ? [null] : [])].map((answer, index) => {
    const icon = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": true },
      mark(answer === null ? null : index, 10, 10, 7));
    const button = html("button", answer === null ? { class: "wide" } : {},
      isLabel ? icon : html("span", { class: "quiet" }, "ABCDEFGH"[index]), html("bdi", {}, answer ?? DONT_KNOW));
    button.answer = answer;
    button.addEventListener("click", () => send(answer));
    return button;
  });
}

function markChosen(chosen) {
  for (const button of byId("answers").querySelectorAll(":scope > button")) {
    button.setAttribute("aria-pressed", button.answer === chosen);
  }
  if (shown.kind === "tap" && chosen) {
    const cy = ((1 - chosen[1]) * WIDTH) / shown.map.aspect;
    fill(byId("pin"), { cx: chosen[0] * WIDTH, cy, r: 8 }, []);
  }
}

function showClosed() {
  const message = "Your answers are kept. If it opens again at this address, this page carries on.";
  show({ card: null, classes: [], question: CLOSED, message });
}

function show(screen) {
  const look = (each) => JSON.stringify(
    [each.card, each.question, each.message, each.classes, each.items, each.map, each.new_examples?.length]);
  const isNew = !shown || look(shown) !== look(screen);
  shown = screen;
  byId("join").hidden = byId("return").hidden = true;
  byId("card").hidden = false;
  byId("who").replaceChildren(html("bdi", {}, screen.name || "BALAF"), screen.alias ? ` · ${screen.alias}` : "");
  byId("own-code").textContent = screen.code ? `Your personal code, to come back: ${screen.code}` : "";
  byId("undo").hidden = !screen.last;
  byId("undo").textContent = screen.last ? `Take back “${screen.last.answer ?? DONT_KNOW}”` : "";
  const [number, total] = screen.progress || [];
  byId("count").textContent = number ? `Card ${number} of ${total}` : "";
  Object.assign(byId("progress"), { hidden: !number, max: total || 1, value: (number || 1) - 1 });
  if (isNew) drawCard(screen);
  markChosen(screen.chosen);
  say("chosen" in screen ? "Saved. You can still change it." : "");
}

function drawCard(screen) {
  const items = screen.items || [];
  const isGroup = items.length > 1 && screen.card !== null;
  byId("question").textContent = screen.question || "You are in the room";
  byId("shown").className = isGroup ? "group" : "";
  byId("shown").replaceChildren(...[
    screen.message && html("p", {}, screen.message),
    ...(screen.examples ? drawExamples(screen) : []),
    screen.map && drawMap(screen.map, screen.kind),
    ...(isGroup && screen.map ? [] : items.map(drawItem)),
  ].filter(Boolean));
  const isLong = screen.kind === "choice" || screen.classes.some((name) => name.length > 14);
  byId("answers").className = isLong ? "long" : "";
  byId("answers").replaceChildren(...(screen.card === null ? [] : drawAnswers(screen)));
  shownAt = performance.now();
  scrollTo(0, 0);
  byId("question").focus({ preventScroll: true });
}

function askName(words = "") {
  token = remembered("", "");
  show({ card: null, classes: [] });
  byId("card").hidden = true;
  byId("join").hidden = byId("return").hidden = false;
  shown = null;
  refuse(words);
}

// All of a browser's tabs, and all its attempts, send one key, and so are one person.
async function join(event, body) {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  const key = remembered("/key", remembered("/key") || newKey);
  const { status, reply } = await call("join", { key, ...body });
  isSending = false;
  refuse(reply.error || "");
  if (status !== 200) return;
  token = remembered("", reply.token);
  listen();
}

byId("join").addEventListener("submit", (event) => join(event, { name: byId("name").value }));
byId("return").addEventListener("submit", (event) => join(event, { code: byId("code").value }));
byId("undo").addEventListener("click", () => post("undo", { card: shown.last.card }));
byId("refusal").lastChild.addEventListener("click", () => refuse(""));

// A phone that was locked or out of reach may hold a request that will never be answered.
function resume() {
  if (token && !isSending && !document.hidden) listen();
}
document.addEventListener("visibilitychange", resume);
addEventListener("online", resume);

if (token) listen();
else askName();
