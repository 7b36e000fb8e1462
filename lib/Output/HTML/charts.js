// Charts, drawn as SVG. They know nothing of the kind of page.

const PLOT = { width: 360, height: 200, left: 62, right: 340, top: 14, bottom: 176 };
const NUM_COLOURS = 8;
const MAX_DOTS = 1500;

/** Whether positive `values` are spaced more evenly by ratio than by difference. */
function isGeometric(values) {
  const sorted = distinct(values).sort((a, b) => a - b);
  if (sorted.length < 3 || sorted[0] <= 0 || sorted.at(-1) < 4 * sorted[0]) return false;
  const widestGap = (v) => extent(v.slice(1).map((x, i) => x - v[i]))[1] / (v.at(-1) - v[0]);
  return widestGap(sorted.map(Math.log)) < widestGap(sorted);
}

/** Round values between `low` and `high`. */
function linearTicks(low, high) {
  const rough = (high - low) / 4, decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough * 0.85);
  const first = Math.ceil(low / step);
  return [0, 1, 2, 3, 4, 5].map((i) => (first + i) * step).filter((tick) => tick <= high);
}

function logTicks(low, high) {
  const ticks = [], factors = high / low > 200 ? [1] : [1, 3];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power)
    ticks.push(...factors.map((factor) => factor * 10 ** power));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/** An axis that covers `values` with a margin. label(tick) is exact, however close the ticks. */
function makeAxis(values, { log = false, unit = "", margin = 0.06, ...overrides } = {}) {
  const [forward, back] = log ? [Math.log, Math.exp] : [Number, Number];
  let [low, high] = extent(values).map(forward);
  const padding = high > low ? (high - low) * margin : Math.abs(low) / 20 || 1;
  low = !log && low >= 0 ? Math.max(0, low - padding) : low - padding;
  high += padding;
  const label = (tick) => {
    const [divisor, suffix] = prefixFor(tick, unit);
    const isShort = suffix.length <= 5;
    return Number((tick / divisor).toPrecision(7)) + (isShort ? suffix : suffix.replace(unit, "").trim());
  };
  return {
    place: (value) => (forward(value) - low) / (high - low),
    ticks: (log ? logTicks : linearTicks)(back(low), Math.min(back(high), Number.MAX_VALUE)),
    label,
    ...overrides,
  };
}

/** Those of an axis's ticks that are `gap` of its length apart. */
function spacedTicks(axis, gap) {
  let last = -Infinity;
  return axis.ticks.filter((tick) => axis.place(tick) - last >= gap && ((last = axis.place(tick)), true));
}

/** Axes and grid around what draw(x, y) returns; x and y map values to pixels. */
function plot(description, xAxis, yAxis, draw) {
  const x = (value) => +(PLOT.left + xAxis.place(value) * (PLOT.right - PLOT.left)).toFixed(1);
  const y = (value) => +(PLOT.bottom - yAxis.place(value) * (PLOT.bottom - PLOT.top)).toFixed(1);
  return svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": description },
    spacedTicks(yAxis, 0.12).map((tick) => [
      svg("path", { class: "grid", d: `M${PLOT.left},${y(tick)}H${PLOT.right}` }),
      svg("text", { x: PLOT.left - 6, y: y(tick) + 3.5, "text-anchor": "end" }, yAxis.label(tick))]),
    spacedTicks(xAxis, 0.19).map((tick) => [
      svg("path", { class: "axis", d: `M${x(tick)},${PLOT.bottom}v4` }),
      svg("text", { x: x(tick), y: PLOT.bottom + 16, "text-anchor": "middle" }, xAxis.label(tick))]),
    svg("path", { class: "axis", d: `M${PLOT.left},${PLOT.bottom}H${PLOT.right}` }),
    draw(x, y));
}

/** entries: {label, style}, where the style is a list of classes such as "c0 dashed". */
const legend = (entries) =>
  html("div", { class: "legend" }, entries.filter(({ label }) => label).map(({ label, style }) =>
    html("span", {}, html("i", { class: style }), label)));

/**
 * lines: {label, style, points: [{x, y, tip}]}, with the points in the order of x.
 * marks: {x, label, style}, drawn as upright rules.
 */
function lineChart(description, lines, xAxis, yAxis, marks = []) {
  return [
    plot(description, xAxis, yAxis, (x, y) => [
      marks.map((mark) => svg("g", { class: `mark ${mark.style}` },
        svg("path", { d: `M${x(mark.x)},${PLOT.top}V${PLOT.bottom}` }),
        svg("text", { x: x(mark.x), y: PLOT.top - 4, "text-anchor": "middle" }, mark.label))),
      lines.map(({ style, points }) => svg("g", { class: `line ${style}` },
        svg("polyline", { points: points.map((p) => `${x(p.x)},${y(p.y)}`).join(" ") }),
        points.length <= 100 && points.map((p) =>
          svg("circle", { cx: x(p.x), cy: y(p.y), r: points.length > 25 ? 1.6 : 2.8 }, svg("title", {}, p.tip)))))]),
    legend(lines)];
}

/** A set of dots, for drawDots() and legend(). Of very many points, it keeps an even sample. */
function thinDots(label, style, points) {
  const stride = Math.ceil(points.length / MAX_DOTS);
  return {
    label: stride > 1 ? `${label} (one in ${stride})` : label,
    style: `dots ${style}`,
    points: points.filter((_, i) => i % stride === 0),
  };
}

const drawDots = ({ style, points }, x, y, r) =>
  svg("g", { class: style }, points.map((p) => svg("circle", { cx: x(p.x), cy: y(p.y), r }, svg("title", {}, p.tip))));

/** Draws what writeHistogram() wrote. sides: {label, style} for each set. */
function histogram({ range: [low, high], sets }, sides, unit) {
  const width = (high - low) / sets[0].counts.length;
  const shown = sets.map(({ counts, outside }, i) => {
    const total = counts.reduce((a, b) => a + b, outside);
    const far = outside ? `, ${outside} off the chart` : "";
    const label = [sides[i].label, count(total, "sample") + far].filter(Boolean).join(": ");
    return { label, style: sides[i].style, total, shares: counts.map((n) => n / total) };
  }).filter(({ total }) => total);
  const yAxis = makeAxis([0, ...shown.flatMap((set) => set.shares)], { unit: "fraction" });
  return [
    plot("Distribution of the samples", makeAxis([low, high], { unit }), yAxis, (x, y) =>
      shown.map(({ shares, style }) => svg("path", {
        class: `bins ${style}`,
        d: shares.map((share, i) => share
          ? `M${x(low + i * width)},${y(0)}V${y(share)}H${x(low + (i + 0.9) * width)}V${y(0)}Z` : "").join(""),
      }))),
    legend(shown)];
}

/** A change and its interval on a scale of ±reach, over the band of changes too small to matter. */
function changeBar({ change, interval, verdict }, threshold, reach) {
  const x = (value) => 80 + 72 * Math.max(-1, Math.min(1, value / reach));
  const description = [signedPercent(change), interval && describeInterval(interval)].filter(Boolean).join(", ");
  return svg("svg", { class: `change ${verdict}`, viewBox: "0 0 160 20", role: "img", "aria-label": description },
    threshold > 0 && svg("rect", { x: x(-threshold), width: x(threshold) - x(-threshold), height: 20 }),
    svg("path", { class: "axis", d: "M80,0V20" }),
    interval && svg("path", { class: "interval", d: `M${x(interval[0])},10H${x(interval[1])}` }),
    Math.abs(change) <= reach && svg("circle", { class: "point", cx: x(change), cy: 10, r: 3.5 }),
    (interval ?? [change]).filter((end) => Math.abs(end) > reach).map((end) =>
      svg("path", { class: "point", d: `M${x(end)},6l${6 * Math.sign(end)},4L${x(end)},14Z` })));
}

const describeInterval = ([low, high]) => `${signedPercent(low)} to ${signedPercent(high)}`;

const figure = (title, ...body) =>
  html("figure", { class: "card" }, html("figcaption", {}, title), body);

/** A section of cards that are drawn a few at a time, and that is hidden while it has none. */
class Gallery {
  constructor(title, draw) {
    this.draw = draw;
    this.cards = html("div", { class: "cards" });
    this.more = html("button", { class: "more", click: () => this.extend() });
    this.node = section(title, this.cards, this.more);
  }

  show(items) {
    this.waiting = [...items];
    this.node.hidden = !items.length;
    fill(this.cards);
    this.extend();
  }

  extend() {
    this.cards.append(...this.waiting.splice(0, Math.max(6, this.cards.children.length)).map(this.draw));
    this.more.hidden = !this.waiting.length;
    fill(this.more, `Show more (${this.waiting.length} left)`);
  }
}
