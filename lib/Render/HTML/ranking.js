// The page of gpubench-compare for the candidates of tasks. It follows comparison.js.

const times = (speedup) => `${speedup.toFixed(1 + (speedup < 9.9995) + (speedup < 99.995))}×`;

function candidateCaseDetail(row) {
  const sides = [{ label: "reference", style: "base" }, { label: "candidate", style: "c0" }];
  return [
    row.histogram && row.new && html("div", {}, histogram(row.histogram, sides, row.unit)),
    html("div", {},
      html("p", {}, caseLabel(row), " ", badge(row.verdict)),
      errorText(row) ?? (row.reason && html("p", { class: "note" }, row.reason)),
      causeTexts(row), warningTexts(row),
      facts([
        ["speedup", row.speedup && times(row.speedup)], ["metric", row.metric],
        ["candidate", quantity(row.new?.value, row.unit)], ["reference", quantity(row.base?.value, row.unit)],
        ["samples", row.new?.n], ["method", row.method], ["kernels", row.kernels]]))];
}

const clippedColumn = (title, value) => ({
  title, value, class: "notes muted", show: (row) => html("div", { title: visible(value(row)) }, value(row)),
});

function candidateTable(candidates, columns, category) {
  return new Table(candidates, {
    columns,
    text: (c) => [c.group, c.task, category(c), c.limits, c.notes, c.kernels, c.exclusion].join(" "),
    category,
    detail: (c) => c.cases.map(candidateCaseDetail),
  }).node;
}

function nameColumns(hasTasks) {
  return [
    { title: "candidate", class: "condition", value: (c) => c.group, show: (c) => html("b", {}, c.group) },
    clippedColumn("task", (c) => hasTasks ? c.task : undefined)];
}

function rankedTable(candidates, hasTasks) {
  const mean = (title, key) => ({
    title, class: "number wide",
    value: (c) => c.cases.length === 1 ? c[key] : undefined,
    show: (c) => quantity(c[key], c.unit),
  });
  return candidateTable(candidates, [
    { title: "rank", value: (c) => c.rank },
    ...nameColumns(hasTasks),
    { title: "speedup", class: "number", value: (c) => c.speedup, show: (c) => times(c.speedup) },
    {
      title: "90% interval", class: "number muted",
      value: (c) => c.speedup_interval?.[0],
      show: (c) => c.speedup_interval.map(times).join(" to "),
    },
    verdictColumn, mean(candidates[0].unit === "ns" ? "time" : "value", "new_mean"), mean("reference", "base_mean"),
    clippedColumn("kernels", (c) => hasTasks ? undefined : c.kernels),
    { title: "limit", class: "condition", value: (c) => c.limits || undefined },
    { title: "notes", class: "muted", value: (c) => c.notes || undefined }], (c) => c.verdict);
}

const unrankedTable = (candidates, hasTasks) => candidateTable(candidates, [
  ...nameColumns(hasTasks),
  { title: "kind", class: "condition", value: (c) => c.cause },
  { title: "reason", class: "case long", value: (c) => c.exclusion }], (c) => c.cause);

function fastShareTable(shares) {
  const selection = (s) => s.group_by ? describePairs(Object.entries(s.group_by)) : s.candidates;
  const ifOpen = (value) => (s) => s.too_close ? value(s) : undefined;
  return new Table(shares, {
    columns: [
      { title: "candidates", value: selection },
      { title: "p", class: "number", value: (s) => s.p },
      { title: "fast_p", class: "number", value: (s) => s.fast_p, show: (s) => percent(s.fast_p) },
      { title: "tasks", class: "number", value: (s) => s.fast, show: (s) => `${s.fast} of ${s.tasks}` },
      { title: "too close to call", class: "number", value: ifOpen((s) => s.too_close) },
      { title: "range", class: "number muted", value: ifOpen((s) => s.interval[0]), show: (s) => s.interval.map(percent).join(" to ") }],
    text: selection,
    category: selection,
  }).node;
}

pages.set("ranking", ({ groups, fastShares }, data) => {
  const rows = data.map(({ record, params, ...rest }) => ({ ...record, ...rest, params: new Map(params) }));
  const candidates = [...groupBy(rows, (row) => row.candidate)].map(([index, cases]) => {
    const deciding = cases.find((row) => row.exclusion !== undefined);
    return {
      ...groups[index], cases,
      kernels: cases.find((row) => row.kernels)?.kernels,
      limits: distinct(cases.flatMap((row) => row.diagnosis?.limit ?? [])).join(", "),
      notes: distinct(cases.flatMap((row) => [
        ...(row.metric === "latency" ? ["by latency"] : []),
        ...(row.warnings ?? []).map(({ code }) => code)])).join(", "),
      exclusion: deciding?.exclusion,
      cause: deciding?.error?.kind ?? deciding?.verdict,
    };
  });
  const weaknesses = new Map(rows.flatMap((row) =>
    (row.warnings ?? []).filter(({ code }) => code === "weak-task").map(({ message }) => [row.name, message])));
  const hasTasks = fastShares.length > 0;
  const part = (title, items, draw) => items.length > 0 && section(title, draw(items, hasTasks));
  return [
    part("Tasks that are right and more than p times as fast", fastShares, fastShareTable),
    part("Ranking", candidates.filter((c) => c.rank), rankedTable),
    part("Not ranked", candidates.filter((c) => !c.rank && c.verdict !== "failed"), unrankedTable),
    part("Rejected", candidates.filter((c) => c.verdict === "failed"), unrankedTable),
    part("Weak tasks", [...weaknesses], (items) =>
      items.map(([task, message]) => html("p", { class: "note" }, html("b", {}, task), " ", message)))];
});
