// The graph of a whole game: what each side recorded, against what the chosen agent finds.

import { SearchSlot } from "./api.js";
import { aboutGame, endingAt, goTo, lineTo, mainEnd } from "./game.js";
import { ScoreGraph } from "./shared/graph.js";
import { lineFrom, moveNumber, pathTo } from "./shared/tree.js";
import { changed, onChange, part, state, unlessSame } from "./state.js";
import { counted } from "./words.js";

const reviewer = new SearchSlot(100);
const graph = new ScoreGraph(part("graph"), (ply) => goTo(lineFrom(state.game.root)[ply]));

// Each node keeps its `review`, so that the graph stays while a changed game is searched again.
function record(line, { plies }) {
  line[0].analysed = plies[0].score_before.expected;
  plies.forEach((ply, index) => Object.assign(line[index + 1], { review: ply, analysed: ply.score.expected }));
}

function stateText({ found, done, failure } = {}) {
  if (failure) return failure;
  if (done && !found) return "The agent ran out of time before the game's end.";
  if (!state.isThinking) return "";
  const amount = found?.nodes ? `at ${counted(found.nodes, "node")} a move` : "";
  if (!done) return `${amount}…`;
  const isBlameless = found.lostAt === null && ["black", "white"].includes(endingAt(mainEnd())?.winner);
  return isBlameless ? `${amount} (it finds no move to blame)` : amount;
}

function drawGraph(end, review) {
  const line = pathTo(end);
  const losing = line[review?.found?.lostAt];
  const turningPoints = line.filter((node) => node.review?.turning_point || node === losing);
  graph.draw(line, state.game.opening, turningPoints.map(({ ply }) => ply), losing?.ply);
  part("legend-recorded").hidden = !line.some((node) => node.recorded != null);
  part("losing-move").hidden = !losing;
  if (!losing) return;
  part("losing-move").textContent = `Go to the move that lost: ${moveNumber(losing)} ${losing.move}`;
  part("losing-move").onclick = () => goTo(losing);
}

onChange(() => {
  const { mode, game, node, analyst, isThinking, keepsOwnLimits } = state;
  const end = mainEnd();
  const line = pathTo(end);
  const isShown = mode === "analyse" && end.ply >= 2;
  const task = { kind: "review", line: lineTo(end), agent: analyst, ownLimits: keepsOwnLimits, about: aboutGame() };
  const key = JSON.stringify(task);
  const review = game.review?.key === key ? game.review : undefined;
  reviewer.want(isShown && isThinking && !(review?.done && !review.failure) && task, game, (news) => {
    game.review = { ...news, key };
    if (news.found) record(line, news.found);
    changed();
  });
  part("review").hidden = !isShown;
  if (!isShown) return;

  unlessSame(drawGraph, end, review, analyst, line.findLast((each) => each.note));
  graph.mark(pathTo(node).findLast((each) => line[each.ply] === each).ply);
  part("review-state").textContent = stateText(review);
});
