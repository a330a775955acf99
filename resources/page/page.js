// It shows frames that the app has run and drawn, and computes nothing about a run.
// Only `text`, `question` and `task` are HTML, which the app has escaped. All else is set as text.
"use strict";

const $ = (id) => document.getElementById(id);
const { scenes: given, pictures, homework } = JSON.parse($("data").textContent);
const PLAIN = { question: "", choices: [], number: [], result: null, build: [], layers: [], sliders: {}, lacks: [] };
const scenes = given.map((scene) => ({ ...PLAIN, ...scene }));
const FRAME_MS = 450;
const STORE = `balaf-homework:${homework?.lesson}`;
const NOT_KEPT = "This browser will not keep your work. Save the file before you leave.";

// For each scene: its take (the sliders' values), its place on the timeline, and its layers.
const places = scenes.map((scene) => ({
  take: 0,
  stop: scene.step ? scene.takes[0].frames.length - 1 : 0,
  built: scene.build.length,
  isRevealed: !scene.question,
  guess: "",
  taster: 0,
  tasted: [],
}));
let index = 0;
let timer = null;
let refreshers = [];
let kept = {};

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const titleOf = (k) => scenes[k].title || `Scene ${k + 1}`;
const takeOf = (k) => scenes[k].takes[places[k].take];
const lastStop = () => takeOf(index).frames.length - 1;
const reachesGoal = (take) => take.goal.length > 0 && take.goal.every((line) => line.is_met);

// Homework. Work is kept under what the student was shown, which a later page may have changed.

function keyOf(scene) {
  const { scene: title, task, given, details } = scene.exercise.work;
  return JSON.stringify([title, task, given, details]);
}

// Work from an earlier page goes to the exercise with its task, if it can be for no other.
function heldUnder(scene) {
  const own = keyOf(scene);
  if (kept[own]) return own;
  const keys = scenes.filter((each) => each.exercise).map(keyOf);
  let blank = keys.filter((key) => !kept[key]);
  let earlier = Object.keys(kept).filter((key) => key.startsWith("[") && kept[key] && !keys.includes(key));
  for (const parts of [[1, 2, 3], [0, 1], [1]]) {
    const look = (key) => JSON.stringify(parts.map((part) => JSON.parse(key)[part]));
    for (const key of blank) {
      const [wanted, offered] = [blank, earlier].map((side) => side.filter((each) => look(each) === look(key)));
      if (wanted.length !== 1 || offered.length !== 1) continue;
      // No slider leads to a goal's work on another scenario.
      if (key === own) return isGoal(scene) && !scene.takes.some(isKeptIn(offered[0])) ? own : offered[0];
      blank = blank.filter((each) => each !== key);
      earlier = earlier.filter((each) => each !== offered[0]);
    }
  }
  return own;
}

// It is handed in with the exercise that it was done for, so that no edit makes it wrong.
function shownFor(scene) {
  const [, , given, details] = JSON.parse(heldUnder(scene));
  return { ...scene.exercise.work, ...(details && { given, details }) };
}

function keepWork(scene, value) {
  recall();
  keep(heldUnder(scene), "");
  keep(keyOf(scene), value);
  $("earlier").hidden = true;
}

function recall() {
  try {
    if (!$("unkept").textContent) kept = JSON.parse(localStorage.getItem(STORE)) ?? {};
  } catch {
    $("unkept").textContent = NOT_KEPT;
  }
}

function keep(key, value) {
  recall(); // Another tab may have added to it.
  kept[key] = value;
  try {
    localStorage.setItem(STORE, JSON.stringify(kept));
  } catch {
    $("unkept").textContent = NOT_KEPT;
  }
  $("saved").textContent = "";
  showUntried();
}

const isGoal = (scene) => scene.exercise?.kind === "goal";
const needsApp = (scene) => isGoal(scene) && !scene.takes.some(reachesGoal);
const workOn = (scene) => kept[heldUnder(scene)] ?? "";
const isKeptIn = (key) => (take) => take.scenario === kept[key];

function showUntried() {
  const titles = (test) => scenes.flatMap((s, k) => (s.exercise && test(s) ? [`“${titleOf(k)}”`] : []));
  const left = titles((scene) => !needsApp(scene) && !workOn(scene).trim());
  const away = titles(needsApp);
  $("untried").textContent =
    (left.length ? `Not tried yet: ${left.join(", ")}.` : "You have tried every exercise here.") +
    (away.length ? ` Open the saved file in the BALAF app for ${away.join(", ")}.` : "");
}

function saveHomework() {
  recall();
  const [student, student_id] = ["student", "student_id"].map((id) => $(id).value.trim());
  if (!student || !student_id) {
    $("saved").textContent = "Type your name, and your student ID or e-mail address.";
    $(student ? "student_id" : "student").focus();
    return;
  }
  const work = scenes
    .filter((scene) => scene.exercise && workOn(scene).trim())
    .map((scene) => ({ ...shownFor(scene), [isGoal(scene) ? "scenario" : "answer"]: workOn(scene) }));
  const file = { ...homework, student, student_id, work, saved: new Date().toISOString() };
  const stem = `${student} - ${homework.lesson}`.replace(/[<>:"/\\|?*]/g, " ");
  const blob = new Blob([JSON.stringify(file, null, 1)], { type: "application/octet-stream" });
  const download = `${[...stem].slice(0, 50).join("").trim()}.homework`;
  make("a", { href: URL.createObjectURL(blob), download }).click();
  $("saved").textContent = `Look for “${download}” in your downloads, and send it to your lecturer.`;
}

function restoreHomework() {
  recall();
  for (const id of ["student", "student_id"]) $(id).value = kept[id] ?? "";
  scenes.forEach((scene, k) => {
    if (!isGoal(scene)) return;
    places[k].take = Math.max(scene.takes.findIndex((take) => take.scenario === workOn(scene)), 0);
    places[k].stop = scene.step ? takeOf(k).frames.length - 1 : 0;
  });
  showUntried();
}

function clearHomework() {
  if (!confirm("Remove your name and all your answers from this browser?")) return;
  recall();
  for (const key of Object.keys(kept)) keep(key, "");
  restoreHomework();
  openScene(index);
}

// Inputs.

function choices(name, words, chosen, choose) {
  return words.map((each) => {
    const input = make("input", { type: "radio", name, checked: each === chosen, onchange: () => choose(each) });
    return make("label", { className: "choice" }, input, make("span", { dir: "auto" }, each));
  });
}

function field(tag, caption, value, change) {
  const input = make(tag, { value, maxLength: 4000, dir: "auto", oninput: () => change(input.value) });
  if (tag === "textarea") input.rows = 6;
  return make("label", {}, caption, input);
}

// `read` gives the slider's position, its greatest position, and its value in words.
function slider(name, read, move, ...extras) {
  const input = make("input", { type: "range", min: 0, step: 1 });
  const caption = make("span", {});
  input.setAttribute("aria-label", name);
  input.addEventListener("input", () => {
    const position = input.valueAsNumber;
    pause();
    move(position);
    showFrame();
  });
  refreshers.push(() => {
    const [position, most, words] = read();
    input.max = most;
    input.value = position;
    input.setAttribute("aria-valuetext", words);
    caption.replaceChildren(`${name}: `, make("b", {}, words));
  });
  return make("div", { className: "slider" }, caption, input, ...extras);
}

function setTake(take) {
  const scene = scenes[index];
  const place = places[index];
  const wasAtEnd = place.stop > 0 && place.stop === lastStop();
  const query = takeOf(index).frames[place.stop].query;
  place.take = take;
  place.built = scene.build.length;
  const next = takeOf(index).frames.findIndex((frame) => frame.query >= query);
  place.stop = wasAtEnd || next < 0 ? lastStop() : next;
  if (isGoal(scene) && !needsApp(scene)) keepWork(scene, takeOf(index).scenario);
}

function settingSlider(scene, control, { label, value }) {
  const stops = scene.takes
    .flatMap((each, take) => (each.control === control ? [{ take, value: each.value }] : []))
    .concat({ take: 0, value })
    .sort((a, b) => (a.value < b.value ? -1 : 1));
  const read = () => {
    const take = takeOf(index).control === control ? places[index].take : 0;
    const position = stops.findIndex((stop) => stop.take === take);
    const now = stops[position].value;
    const isFraction = typeof now === "number" && !Number.isInteger(now);
    return [position, stops.length - 1, String(isFraction ? Number(now.toPrecision(5)) : now)];
  };
  return slider(label, read, (position) => setTake(stops[position].take));
}

function controls(scene, place) {
  const made = Object.entries(scene.sliders).map((each) => settingSlider(scene, ...each));
  if (scene.takes.some((take) => take.frames.length > 1)) {
    const button = make("button", { onclick: () => (timer ? pause() : play()) });
    const read = () => [place.stop, lastStop(), String(takeOf(index).frames[place.stop].query)];
    const move = (stop) => Object.assign(place, { stop, built: scene.build.length });
    refreshers.push(() => (button.textContent = timer ? "Pause" : "Play"));
    made.unshift(slider("Query", read, move, button));
  }
  if (scene.build.length) {
    const read = () => [place.built, scene.build.length, scene.build.slice(0, place.built).join(", ") || "none"];
    const move = (built) => {
      setTake(0);
      Object.assign(place, { built, stop: scene.step ? lastStop() : 0 });
    };
    made.push(slider("Added layers", read, move));
  }
  return made;
}

function answerInputs(scene) {
  const { kind, choices: words } = scene.exercise;
  const change = (answer) => keepWork(scene, answer);
  if (kind === "choice") return choices("answer", words, workOn(scene), change);
  if (kind !== "goal") return [field(kind === "text" ? "textarea" : "input", "Your answer", workOn(scene), change)];
  const away = "This exercise needs the BALAF app. Save your file here, and open it there.";
  return [make("p", { className: "quiet" }, needsApp(scene) ? away : "Move a slider to reach the goal.")];
}

// The tour's first step. The app has found each taste's label, and the bananas that it leaves in doubt.

function showTasting({ bananas, tasters, coaching }, place) {
  const tastes = place.tasted.map((banana) => tasters[place.taster % tasters.length][banana]);
  const start = Math.max(0, ...tastes.map((taste) => taste[1]));
  const stop = Math.min(bananas.length, ...tastes.map((taste) => taste[2]));
  const left = stop > start ? coaching.length - 1 - tastes.length : 0;
  const NAMES = ["not ready", "ready"];
  const buttons = bananas.map((picture, k) => {
    const label = k < start ? 0 : k < stop ? null : 1;
    const order = place.tasted.indexOf(k) + 1;
    const isOpen = left > 0 && label === null;
    const button = make("button", {}, make("img", { src: pictures[picture], alt: "" }), make("span", {}, order || ""));
    button.className = label === null ? "" : `label-${label}${order ? " tasted" : ""}`;
    button.setAttribute("aria-label", `Banana ${k + 1}: ${NAMES[label] ?? "in doubt"}`);
    button.setAttribute("aria-disabled", !isOpen);
    button.addEventListener("click", () => {
      if (!isOpen) return;
      place.tasted.push(k);
      showTasting(scenes[index].tasting, place);
      $("bananas").children[k].focus();
    });
    return button;
  });
  const reply = tastes.length ? `That one is ${NAMES[tastes.at(-1)[0]]}.` : "Choose a banana to taste it.";
  const counts = left ? ` In doubt: ${stop - start}. Tastes left: ${left}.` : "";
  $("bananas").replaceChildren(...buttons);
  $("coaching").textContent = `${reply}${counts}\n${coaching[tastes.length][stop - start]}`;
}

// Showing.

function pause() {
  clearInterval(timer);
  timer = null;
  for (const refresh of refreshers) refresh();
}

function play() {
  const place = places[index];
  if (!lastStop()) return;
  if (place.stop === lastStop()) place.stop = 0;
  place.built = scenes[index].build.length;
  timer = setInterval(() => {
    place.stop += 1;
    if (place.stop >= lastStop()) pause();
    showFrame();
  }, FRAME_MS);
  showFrame();
}

function showFrame() {
  const scene = scenes[index];
  const place = places[index];
  const take = takeOf(index);
  const frame = place.isRevealed ? (scene.layers[place.built] ?? take.frames[place.stop]) : scene.opening;
  $("stage").hidden = frame.wide === undefined;
  document.querySelector("main").classList.toggle("bare", $("stage").hidden);
  if (!$("stage").hidden) {
    $("narrow").srcset = pictures[frame.narrow];
    $("frame").src = pictures[frame.wide];
    $("frame").alt = `${frame.sentence} ${frame.callouts ?? ""}`.trim();
    $("frame").classList.toggle("photos", Boolean(frame.has_photos));
  }
  $("sentence").setAttribute("aria-live", timer ? "off" : "polite");
  $("sentence").textContent = frame.sentence;
  $("text").innerHTML = frame.text;
  const lines = needsApp(scene) ? [] : (take.goal ?? []);
  $("goal").replaceChildren(...lines.map((line) => make("p", {}, `${line.is_met ? "✓" : "✗"} ${line.words}`)));
  for (const refresh of refreshers) refresh();
}

function showQuestion(scene, place) {
  const guess = (words) => (place.guess = words);
  const inputs = choices("guess", scene.choices, place.guess, guess);
  if (scene.number.length) inputs.push(field("input", `Your guess, from ${scene.number.join(" to ")}`, place.guess, guess));
  $("asking").hidden = !scene.question;
  $("question").innerHTML = scene.question;
  $("guess").replaceChildren(...inputs);
  $("guess").hidden = $("reveal").hidden = place.isRevealed;
  const verdict = [place.guess && `You said: ${place.guess}.`, scene.result !== null && `The result: ${scene.result}.`];
  $("verdict").textContent = place.isRevealed ? verdict.filter(Boolean).join(" ") : "";
}

function openScene(wanted) {
  pause();
  index = wanted;
  refreshers = [];
  const scene = scenes[index];
  const place = places[index];
  const { exercise } = scene;
  $("scenes").value = index;
  $("back").disabled = index === 0;
  $("next").disabled = index === scenes.length - 1;
  $("title").textContent = titleOf(index);
  showQuestion(scene, place);
  $("controls").replaceChildren(...(place.isRevealed ? controls(scene, place) : []));
  $("picture").hidden = !(scene.picture && place.isRevealed);
  if (scene.picture) $("picture").src = scene.picture;
  $("lacks").textContent = scene.lacks.length ? `This scene needs the BALAF app for ${scene.lacks.join(", ")}.` : "";
  $("exercise").hidden = !exercise;
  if (exercise) {
    recall();
    $("worth").textContent = `Exercise (${exercise.marks} ${exercise.marks === 1 ? "mark" : "marks"})`;
    $("task").innerHTML = exercise.task;
    $("answer").replaceChildren(...answerInputs(scene));
    $("earlier").hidden = JSON.stringify(shownFor(scene)) === JSON.stringify(exercise.work);
  }
  $("tasting").hidden = !scene.tasting;
  if (scene.tasting) showTasting(scene.tasting, place);
  if (scene.plays) place.stop = lastStop();
  showFrame();
  if (scene.plays) playIfWanted();
}

function playIfWanted() {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}

function reveal() {
  places[index].isRevealed = true;
  openScene(index);
  $("title").focus({ preventScroll: true });
  playIfWanted();
}

// Replacing the address leaves the history of a page that embeds this one alone.
function go(wanted) {
  if (!scenes[wanted]) return;
  openScene(wanted);
  if (location.protocol !== "about:") location.replace(`#${wanted + 1}`);
  if (document.activeElement.disabled || document.activeElement === document.body) $("title").focus();
}

// A link names a scene by its number or by its title, as in #2 or #the-stall.
function linkedScene() {
  const slug = (words) => words.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-");
  const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
  if (/^\d+$/.test(name) && scenes[name - 1]) return name - 1;
  return name ? Math.max(scenes.findIndex((scene) => slug(scene.title) === slug(name)), 0) : 0;
}

$("scenes").append(...scenes.map((_, k) => make("option", { value: k }, `${k + 1}/${scenes.length} · ${titleOf(k)}`)));
$("scenes").addEventListener("change", () => go(Number($("scenes").value)));
$("back").addEventListener("click", () => go(index - 1));
$("next").addEventListener("click", () => go(index + 1));
$("reveal").addEventListener("click", reveal);
$("again").addEventListener("click", () => {
  Object.assign(places[index], { taster: places[index].taster + 1, tasted: [] });
  openScene(index);
});
$("save").addEventListener("click", saveHomework);
$("clear").addEventListener("click", clearHomework);
for (const id of ["student", "student_id"]) $(id).addEventListener("input", () => keep(id, $(id).value));
addEventListener("hashchange", () => linkedScene() !== index && openScene(linkedScene()));
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  if (event.target.matches("#bananas button")) {
    const sibling = { ArrowLeft: "previousSibling", ArrowRight: "nextSibling" }[event.key];
    event.target[sibling]?.focus();
    return;
  }
  if (event.key === "ArrowLeft") go(index - 1);
  else if (event.key === "ArrowRight" && places[index].isRevealed) go(index + 1);
  else if (event.key === "ArrowRight") reveal();
});
document.querySelector("header").hidden = scenes.length === 1 && !homework && scenes[0].title === document.title;
$("hand-in").hidden = !homework;
if (homework) restoreHomework();
openScene(linkedScene());
