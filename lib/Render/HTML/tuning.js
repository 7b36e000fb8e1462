// The page of gpubench-tune.
//
// A tune is {title, metric, unit, higher, finalists}, and a trial {number, config: Map, outcome,
// value?, message?, occupancy?, limit?}. A pruned trial has the value at which it was cut short.

const bestOf = (tune, trials) => extent(trials.map((trial) => trial.value))[tune.higher ? 1 : 0];
const medianOf = (trials) => {
  const sorted = trials.map((trial) => trial.value).sort((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
};

const trialTip = (tune, trial) => `${describePairs(trial.config)}: ${quantity(trial.value, tune.unit)}`;

function valueAxis(values, unit) {
  const [low, high] = extent(values);
  return makeAxis(values, { log: high > 10 * low, unit });
}

/** The best so far as a staircase, over a dot for each trial. */
function convergenceFigure(tune, measured, numTrials) {
  const steps = [];
  for (const trial of measured)
    if (trial.outcome === "ok" && (!steps.length || bestOf(tune, [steps.at(-1), trial]) !== steps.at(-1).value))
      steps.push(trial);
  const trials = thinDots("trials", "base", measured.map((trial) =>
    ({ x: trial.number, y: trial.value, tip: trialTip(tune, trial) })));
  const xAxis = makeAxis([0, numTrials], { margin: 0.02 });
  xAxis.ticks = xAxis.ticks.filter(Number.isInteger);
  const yAxis = valueAxis(measured.map((trial) => trial.value), tune.unit);
  return figure([html("b", {}, "Convergence"), muted(`best at trial ${steps.at(-1).number}`)],
    plot(`${tune.metric} by trial`, xAxis, yAxis, (x, y) => [
      drawDots(trials, x, y, 1.6),
      svg("path", {
        class: "steps c0",
        d: steps.map(({ number, value }, i) => `${i ? "H" : "M"}${x(number)}${i ? "V" : ","}${y(value)}`).join("") +
          `H${x(numTrials)}`,
      })]),
    legend([{ label: "best so far", style: "c0" }, trials]));
}

/** Whether fuller multiprocessors make this kernel faster. Nothing if no trial has an occupancy. */
function occupancyFigure(tune, measured, finalists) {
  const dotsOf = (label, style, trials) => thinDots(label, style, trials
    .filter((trial) => trial.occupancy !== undefined && trial.value !== undefined)
    .map((trial) => ({ x: trial.occupancy, y: trial.value, tip: trialTip(tune, trial) })));
  const trials = dotsOf("trials", "base", measured);
  if (!trials.points.length) return null;
  const marked = [["defaults", "c1"], ["winner", "c0"]].map(([role, style]) =>
    dotsOf(role, `${style} solid`, finalists.filter((finalist) => finalist.role.includes(role))))
    .filter(({ points }) => points.length);
  const yAxis = valueAxis([trials, ...marked].flatMap(({ points }) => points.map((p) => p.y)), tune.unit);
  const xAxis = makeAxis([0, 1], { unit: "fraction", margin: 0.03, ticks: [0, 0.25, 0.5, 0.75, 1] });
  const description = `${tune.metric} by occupancy`;
  return figure([html("b", {}, "Occupancy"), muted(description)],
    plot(description, xAxis, yAxis, (x, y) => [drawDots(trials, x, y, 2.2), marked.map((dots) => drawDots(dots, x, y, 4))]),
    legend([trials, ...marked]));
}

/** The best and the median trial at each value of a parameter, and how far apart the best are. */
function findEffect(tune, measured, key) {
  const levels = [...groupBy(measured, (trial) => trial.config.get(key))]
    .sort(([a], [b]) => compareValues(a, b))
    .map(([level, trials]) => ({ level, size: trials.length, best: bestOf(tune, trials), median: medianOf(trials) }));
  const [low, high] = extent(levels.map(({ best }) => best));
  return { key, levels, spread: high / low - 1 };
}

function effectFigure(tune, { key, levels, spread }) {
  const lines = [["best", "c0"], ["median", "base dashed"]].map(([label, style]) => ({
    label, style,
    points: levels.map((at, x) => ({
      x, y: at[label], tip: `${key}=${at.level}: ${label} of ${count(at.size, "trial")}, ${quantity(at[label], tune.unit)}`,
    })),
  }));
  const places = levels.map((_, i) => i);
  const xAxis = makeAxis(places, { ticks: places, label: (i) => String(levels[i].level).slice(0, 12) });
  const yAxis = valueAxis(lines.flatMap(({ points }) => points.map((p) => p.y)), tune.unit);
  return figure([html("b", {}, key), muted(`best varies by ${percent(spread)}`)],
    lineChart(`${tune.metric} by ${key}`, lines, xAxis, yAxis));
}

function trialTable(tune, trials, keys, first) {
  const columns = [
    ...first,
    { title: tune.metric, class: "number", value: (t) => t.value, show: (t) => quantity(t.value, tune.unit) },
    ...keys.map((key) => ({ title: key, class: "number", value: (t) => t.config.get(key) ?? undefined })),
    { title: "occupancy", class: "number", value: (t) => t.occupancy, show: (t) => percent(t.occupancy) },
    { title: "limit", class: "condition", value: (t) => t.limit },
    { title: "message", class: "notes muted", value: (t) => t.message, show: (t) => html("div", { title: t.message }, t.message) }];
  const text = (t) => `${describePairs(t.config)} ${t.outcome} ${t.limit ?? ""} ${t.message ?? ""}`;
  return new Table(trials, { columns, text, category: (t) => t.outcome }).node;
}

/** Those that worked, best first, and then the others. */
function rankTrials(tune, trials) {
  const working = trials.filter((t) => t.outcome === "ok").sort((a, b) => (tune.higher ? -1 : 1) * (a.value - b.value));
  return [...working.map((t, i) => ({ ...t, rank: i + 1 })), ...trials.filter((t) => t.outcome !== "ok")];
}

function tuneSections(tune, rows) {
  const read = (row, i) => ({ ...row, number: i + 1, config: new Map(row.config) });
  const trials = rows.map(read), finalists = tune.finalists.map(read);
  const keys = distinct(trials.flatMap((trial) => [...trial.config.keys()]));
  const measured = trials.filter((trial) => trial.value !== undefined);
  const effects = keys.map((key) => findEffect(tune, measured, key))
    .filter(({ levels }) => levels.length > 1).sort((a, b) => b.spread - a.spread);
  const outcome = (t) => html("span", { class: `badge ${["ok", "pruned"].includes(t.outcome) ? "ok" : "failed"}` }, t.outcome);
  return [
    trials.some((trial) => trial.outcome === "ok") && section("Convergence, and the effect of each parameter",
      html("div", { class: "cards" },
        convergenceFigure(tune, measured, trials.length), occupancyFigure(tune, measured, finalists),
        effects.map((effect) => effectFigure(tune, effect)))),
    finalists.length > 1 && section("Final round",
      trialTable(tune, finalists, keys, [{ title: "finalist", value: (t) => t.role || "behind" }])),
    section("Trials", trialTable(tune, rankTrials(tune, trials), keys, [
      { title: "rank", class: "number", value: (t) => t.rank },
      { title: "trial", class: "number", value: (t) => t.number },
      { title: "outcome", value: (t) => t.outcome, show: outcome }]))];
}

pages.set("tuning", (tunes, rows) => {
  const trials = groupBy(rows, (row) => row.tune), body = html("div");
  const show = (index) => fill(body, tunes.length > 0 && tuneSections(tunes[index], trials.get(index) ?? []));
  const titles = tunes.map((tune) => tune.title);
  return [chooser("Tune", titles, (title) => show(titles.indexOf(title))), show(0)];
});
