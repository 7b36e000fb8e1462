// The page of gpubench-compare.

const SIDES = [{ label: "base", style: "base" }, { label: "new", style: "c0" }];

const isLarge = ({ speedup }) => speedup >= 2 || speedup <= 0.5;

/** As a factor in the direction in which `row` has moved. */
function factor(change, row) {
  const size = row.change < 0 ? 1 / (1 + change) : 1 + change;
  return `${size.toFixed((size < 9.995) + (size < 99.95))}×`;
}

function describeChange(row) {
  if (!isLarge(row)) return signedPercent(row.change);
  const [better, worse] = /^ns$|\/s$/.test(row.unit) ? ["faster", "slower"] : ["better", "worse"];
  return `${factor(row.change, row)} ${row.speedup > 1 ? better : worse}`;
}

function describeBounds(row) {
  if (!isLarge(row)) return describeInterval(row.interval);
  const ends = row.interval.map((end) => factor(end, row));
  return (row.change < 0 ? ends.reverse() : ends).join(" to ");
}

const sideChart = (row) => histogram(row.histogram, SIDES, row.unit);

const verdictColumn = { title: "verdict", value: (row) => row.verdict, show: (row) => badge(row.verdict) };

function groupSummary(group) {
  const counts = Object.entries(group.counts).filter(([, n]) => n);
  const share = ([verdict, n]) => {
    const part = html("i", { class: verdict, title: `${n} ${verdict}` });
    part.style.flexGrow = n;
    return part;
  };
  return html("div", {},
    facts([
      ["geometric mean", html("span", {}, describeChange(group), " ", badge(group.verdict))],
      ["interval", group.interval && describeBounds(group)],
      ["base", group.labels.base || undefined], ["new", group.labels.new || undefined],
      ["means", describeMeans(group)],
      ["records", `${group.coverage.base} → ${group.coverage.new}`]]),
    html("div", { class: "shares" }, counts.map(share)),
    legend(counts.map(([verdict, n]) => ({ label: `${n} ${verdict}`, style: verdict }))));
}

const describeMeans = ({ base_mean, new_mean, unit }) =>
  base_mean === undefined ? undefined : `${quantity(base_mean, unit)} → ${quantity(new_mean, unit)}`;

const groupTable = (groups) => new Table(groups, {
  columns: [
    { title: "group", value: (group) => group.group, show: (group) => html("b", {}, group.group) },
    verdictColumn,
    { title: "geometric mean", class: "number", value: (group) => group.change, show: describeChange },
    ...["better", "worse", "same", "failed"].map((title) => ({ title, class: "number", value: (group) => group.counts[title] })),
    { title: "means", class: "number muted", value: (group) => group.base_mean, show: describeMeans }],
  text: (group) => `${group.group} ${group.verdict}`,
  detail: groupSummary,
}).node;

function historyChart({ series, steps, creep, metric, unit }) {
  const points = series.map(({ at, value }, x) => ({ x, y: value, tip: `${at}: ${quantity(value, unit)}` }));
  const xs = points.map((p) => p.x);
  const label = (x) => [...String(series[x].at)].slice(0, 7).join("");
  const marks = steps.map((step) => ({
    x: series.findIndex((point) => point.at === step.at) - 0.5,
    label: signedPercent(step.change),
    style: step.verdict,
  }));
  return [
    lineChart(`History of ${metric}`, [{ style: "c0", points }],
      makeAxis(xs, { ticks: xs, label }), makeAxis(points.map((p) => p.y), { unit }), marks),
    steps.map((step) => html("p", {}, badge(step.verdict), ` ${signedPercent(step.change)} at ${step.at}`)),
    creep !== undefined && html("p", {}, `Creep of ${signedPercent(creep)} that no step explains`)];
}

const causeTexts = (row) => [
  row.alsoChanged && html("p", { class: "why" }, html("b", {}, "also changed"), " ", row.alsoChanged),
  diagnosisText(row, "The new side")];

function comparisonDetail(row) {
  const describeSide = (side) => side &&
    [quantity(side.value, row.unit), count(side.runs, "run"), side.n && count(side.n, "sample")]
      .filter(Boolean).join(", ");
  return [
    row.series ? html("div", {}, historyChart(row)) : row.histogram && html("div", {}, sideChart(row)),
    html("div", {}, row.reason && html("p", { class: "note" }, row.reason), causeTexts(row), warningTexts(row), facts([
      ["metric", row.metric], ["better", row.better], ["base", describeSide(row.base)],
      ["new", describeSide(row.new)], ["method", row.method]]))];
}

/** One scale for all bars. It fits most rows, so that one huge change does not flatten the rest. */
function barReach(rows, threshold = 0) {
  const sizes = rows.filter((row) => row.change !== undefined)
    .map((row) => extent([row.change, ...(row.interval ?? [])].map(Math.abs))[1]).sort((a, b) => a - b);
  return Math.max(4 * threshold, sizes[Math.floor(sizes.length * 0.9)] ?? 0) || 0.01;
}

function comparisonColumns(rows, { threshold, groups, history }) {
  const reach = barReach(rows, threshold);
  const side = (key, title) => ({
    title, class: "number wide", value: (row) => row[key]?.value, show: (row) => quantity(row[key].value, row.unit),
  });
  return [
    caseColumn(rows),
    groups.length > 1 && { title: "group", value: (row) => row.group },
    verdictColumn,
    side("base", history ? "first" : "base"),
    side("new", history ? "last" : "new"),
    { title: "change", class: "number", value: (row) => row.change, show: describeChange },
    {
      title: threshold ? `against ±${percent(threshold)}` : "size",
      class: "centred",
      value: (row) => row.change && Math.abs(row.change),
      show: (row) => changeBar(row, threshold, reach),
    },
    {
      title: "90% interval",
      class: "number muted",
      value: (row) => row.interval && row.interval[1] - row.interval[0],
      show: describeBounds,
    },
    {
      title: "notes",
      class: "notes muted",
      value: (row) => row.notes || undefined,
      show: (row) => html("div", { title: row.notes }, row.notes),
    }].filter(Boolean);
}

const sweepPoints = (row, hasGroups) =>
  ["base", "new"].filter((side) => row[side]).map((side) => ({
    side,
    name: hasGroups ? `${row.name} (${row.group})` : row.name,
    params: row.params,
    metrics: new Map([[row.metric, { value: row[side].value, unit: row.unit }]]),
  }));

pages.set("comparison", (overview, data) => {
  const rows = data.map(({ record, params, histogram, failsGate, label, alsoChanged }) => ({
    ...record, histogram, label, alsoChanged,
    params: new Map(params),
    notes: [failsGate && "fails the gate", record.reason, warningCodes(record), alsoChanged]
      .filter(Boolean).join("; "),
  }));
  const hasGroups = overview.groups.length > 1;
  const caseFigure = (draw) => (row) =>
    figure([caseLabel(row), hasGroups && muted(row.group), badge(row.verdict)], draw(row));
  const histories = new Gallery(`History by ${overview.history}`, caseFigure(historyChart));
  const causes = new Gallery("Why they changed", caseFigure(causeTexts));
  const samples = new Gallery("Samples", caseFigure(sideChart));
  const sweeps = new Gallery("Sweeps", sweepFigure);
  const table = new Table(rows, {
    columns: comparisonColumns(rows, overview),
    text: (row) => [describeCase(row), hasGroups ? row.group : "", row.verdict, row.notes].join(" "),
    category: (row) => row.verdict,
    detail: comparisonDetail,
    onFilter(passing) {
      causes.show(passing.filter((row) => row.alsoChanged || row.diagnosis));
      histories.show(passing.filter((row) => row.series));
      samples.show(passing.filter((row) => row.histogram && !row.series));
      sweeps.show(findSweeps(passing.filter((row) => !row.detail).flatMap((row) => sweepPoints(row, hasGroups))));
    },
  });
  const tables = hasGroups
    ? [section("Groups", groupTable(overview.groups)), section("Cases", table.node)]
    : [overview.groups.map((group) => html("div", { class: "card overall" }, groupSummary(group))), table.node];
  return [tables, causes.node, histories.node, samples.node, sweeps.node];
});
