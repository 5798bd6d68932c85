// Reads one-note charts as JSON, and prints what the reading screen lists and unfolds of each:
// as it opens, and with the other keyword hits.
import { readFileSync } from "node:fs";

// The widgets look for the page as they load.
globalThis.document = { getElementById: () => null, addEventListener: () => {} };
const { Chart } = await import("../../frontend/reader/chart.js");
const { Evidence } = await import("../../frontend/reader/evidence.js");
const { Folding } = await import("../../frontend/reader/folding.js");

// Node 20 lacks it.
Map.groupBy ??= (items, keyOf) =>
  items.reduce(
    (groups, item) => groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]),
    new Map(),
  );

const spans = (places) => places.map(({ start, end }) => [start, end]);
const screens = JSON.parse(readFileSync(0, "utf8")).map((data) => {
  const chart = new Chart(data);
  chart.setQuestion({ ...data, answers: [], codes: [], verdicts: [] }, { accepts: () => true, describe: String });
  const evidence = new Evidence(chart);
  return [false, true].map((showsAllHits) => {
    const [{ shown }, folding] = [Object.assign(evidence, { showsAllHits }), new Folding(chart)];
    for (const place of shown) folding.showAround(place);
    if (!shown.length) folding.showNote(0, true);
    return [spans(shown), spans(folding.shownIn(0))];
  });
});
console.log(JSON.stringify(screens));
