// The page of gpubench-run and gpubench-parse.

/** Context that changes what a figure means. It gets a column, and a line, where it varies. */
const CONDITIONS = ["device", "timer", "cache", "load", "verified", "commit"];
const RATES = ["bandwidth", "bandwidth_utilization", "flops", "flops_utilization", "throughput", "energy", "power"];
const MAX_METRIC_COLUMNS = 6;

const warningCodes = (row) => (row.warnings ?? []).map(({ code }) => code).join(", ");
const warningTexts = (row) =>
  (row.warnings ?? []).map(({ code, message }) => html("p", { class: "note" }, html("b", {}, code), " ", message));
const errorText = ({ error }) => error && html("pre", {}, `${error.kind}: ${error.message ?? ""}`);
const diagnosisText = ({ diagnosis }, subject = "It") => diagnosis &&
  html("p", { class: "why" }, html("b", {}, `limit: ${diagnosis.limit}`), `\n${subject} ${diagnosis.message}.`);

function readMeasurement({ record, params, histogram, label }) {
  const metrics = new Map(Object.entries(record.metrics ?? {})
    .sort(([a], [b]) => (b === record.primary) - (a === record.primary)));
  return {
    ...record, histogram, label, metrics,
    params: new Map(params),
    context: new Map(Object.entries(record.context ?? {}).filter(([, v]) => typeof v !== "object")),
    main: metrics.get(record.primary),
    outcome: record.kind ? "other" : record.status,
    notes: [record.kind, record.error?.kind, warningCodes(record)].filter(Boolean).join(", "),
  };
}

/** The metrics in `figures` explain a result, and get columns only where there is no result. */
function metricColumns(rows, figures) {
  const hidden = rows.some((row) => row.main) ? figures : [];
  const names = distinct([
    ...rows.filter((row) => row.main).map((row) => row.primary),
    ...(rows.some((row) => warningCodes(row).includes("host-bound")) ? ["latency"] : []),
    ...RATES.filter((name) => rows.some((row) => row.metrics.has(name))),
    ...rows.flatMap((row) => [...row.metrics.keys()]
      .filter((name) => !hidden.includes(name) && !(row.context.get("task") && name.startsWith("reference_"))))]);
  return names.slice(0, MAX_METRIC_COLUMNS).map((name) => ({
    title: RATES.includes(name) && name.endsWith("_utilization") ? "of peak" : name,
    class: "number",
    value: (row) => row.metrics.get(name)?.value,
    show: (row) => quantity(row.metrics.get(name).value, row.metrics.get(name).unit),
  }));
}

const sampleChart = (row) => histogram(row.histogram, [{ style: "c0" }], row.main?.unit);

function measurementDetail(row) {
  const ofMain = (key) => [key, quantity(row.main?.[key], row.main?.unit)];
  return [
    row.histogram && html("div", {}, sampleChart(row)),
    html("div", {}, errorText(row), diagnosisText(row), warningTexts(row), facts([
      ...[...row.metrics].map(([name, { value, unit }]) => [name, quantity(value, unit)]),
      ["statistic", row.main?.stat], ...["min", "max", "stddev"].map(ofMain), ...row.context]))];
}

pages.set("measurements", ({ figures }, data) => {
  const rows = data.map(readMeasurement);
  const measured = rows.filter((row) => row.outcome === "ok");
  const valuesOf = (key) => distinct(measured.map((row) => row.context.get(key)));
  const varying = CONDITIONS.filter((key) => valuesOf(key).length > 1);
  const conditionsOf = (row) =>
    varying.filter((key) => row.context.has(key)).map((key) => [`context.${key}`, row.context.get(key)]);

  const problems = new Gallery("Failures and warnings", (row) =>
    figure([caseLabel(row), row.error && badge(row.outcome)], errorText(row), warningTexts(row)));
  const rooflines = new Gallery("Roofline", rooflineFigure);
  const sweeps = new Gallery("Sweeps", sweepFigure);
  const samples = new Gallery("Samples", (row) => figure(caseLabel(row), sampleChart(row)));
  const table = new Table(rows, {
    columns: [
      caseColumn(rows),
      { title: "status", value: (row) => row.outcome, show: (row) => badge(row.outcome) },
      ...varying.map((key) => ({ title: key, class: "condition", value: (row) => row.context.get(key) })),
      { title: "limit", class: "condition", value: (row) => row.diagnosis?.limit },
      ...metricColumns(rows, figures),
      { title: "samples", class: "number", value: (row) => row.main?.n },
      { title: "notes", class: "muted", value: (row) => row.notes || undefined }],
    text: (row) => [describeCase(row), describePairs(conditionsOf(row)), row.outcome, row.diagnosis?.limit, row.notes].join(" "),
    category: (row) => row.outcome,
    detail: measurementDetail,
    onFilter(passing) {
      const hasFailed = (row) => row.outcome === "failed";
      problems.show(passing.filter((row) => hasFailed(row) || row.warnings?.length)
        .sort((a, b) => hasFailed(b) - hasFailed(a)));
      rooflines.show(findRooflines(passing.filter((row) => row.outcome === "ok")));
      sweeps.show(findSweeps(passing.filter((row) => row.outcome === "ok")
        .map((row) => ({ ...row, params: new Map([...row.params, ...conditionsOf(row)]) }))));
      samples.show(passing.filter((row) => row.histogram));
    },
  });
  const shared = [...CONDITIONS, "driver", "host"].filter((key) => valuesOf(key).length === 1);
  return [facts(shared.map((key) => [key, valuesOf(key)[0]])), table.node,
    problems.node, rooflines.node, sweeps.node, samples.node];
});
