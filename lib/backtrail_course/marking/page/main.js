// The page for marking by question.

import { drawAnswer } from "./answer.js";
import { complain, fill, part } from "./dom.js";
import { watchComment } from "./judging.js";
import { watchKeys } from "./keys.js";
import { drawList, watchList } from "./list.js";
import { askName } from "./marker.js";
import { fetchQuestions, questions, unmarked } from "./overviews.js";
import { changeStart, drawRubric } from "./rubric.js";
import { inTurn, queue, request } from "./server.js";
import { causeOf, openQuestion, refresh } from "./session.js";
import { drafts, shortName, state } from "./state.js";

const LOOK_EVERY_MS = 3000;

function drawHeader() {
  const { name, you, others, question } = state.view;
  part("question").textContent = name;
  part("names").children[0].textContent = state.names ? "Hide names" : "Show names";
  Object.assign(part("you"), { textContent: shortName(you) || "Give your name", hidden: false });
  part("you").disabled = Boolean(document.body.dataset.login);
  const elsewhere = others.map((other) => {
    const theirs = other.question !== question && questions.find((q) => q.key === other.question);
    return shortName(other.who) + (theirs ? ` (${theirs.name})` : "");
  });
  fill("others", [others.length > 0 && `Also marking: ${[...new Set(elsewhere)].join(", ")}`]);
}

addEventListener("redraw", () => {
  drawHeader();
  drawList();
  drawRubric();
  drawAnswer();
});
addEventListener("beforeunload", (event) => {
  const hasDraft = Object.keys(drafts).some((key) => key.startsWith("backtrail-draft"));
  if (queue.waiting || hasDraft) event.preventDefault();
});
addEventListener("pagehide", () => request("leave", {}).catch(() => {}));
part("you").onclick = () => askName();
part("start").onchange = changeStart;
watchKeys();
watchList();
watchComment();

try {
  await fetchQuestions();
  const wanted = decodeURIComponent(location.hash.slice(1));
  const first =
    questions.find(({ key }) => key === wanted) ??
    questions.find(({ waiting }) => waiting) ??
    questions.find(unmarked) ??
    questions[0];
  if (!first) throw new Error("the chapter has no questions");
  openQuestion(first.key);
  inTurn(async () => void (state.view.you || askName()), refresh);
  part("reading").focus();
  const keepLooking = async () => {
    if (!document.hidden) await refresh();
    setTimeout(keepLooking, LOOK_EVERY_MS);
  };
  setTimeout(keepLooking, LOOK_EVERY_MS);
} catch (error) {
  part("question").textContent = "No question";
  complain(`Marking cannot start: ${causeOf(error)}.`);
}
