// The rate of arithmetic against its intensity, under the peaks of the device.
//
// A record states no peak, but each follows from a rate and its share of that peak.

/** Peaks closer than this factor are one roof, measured at different clocks. */
const SAME_ROOF = 1.3;

const positive = (value) => (value > 0 && value < Infinity ? value : undefined);

/** Where a row of the page of measurements lies. `x` is undefined if it has no place. */
function rooflinePoint(row) {
  const of = (name) => row.metrics.get(name)?.value;
  const counted = positive(of("dram_bytes") / of("time") * 1e9);
  return {
    row,
    x: positive(of("flops") / (counted ?? of("bandwidth"))),
    y: positive(of("flops")),
    isCounted: counted !== undefined,
    peakFlops: positive(of("flops") / of("flops_utilization")),
    peakBandwidth: positive(of("bandwidth") / of("bandwidth_utilization")) ?? positive(counted / of("dram_utilization")),
  };
}

/** What rooflineFigure() takes, for each device and type of arithmetic that has a known peak. */
function findRooflines(rows) {
  const titleOf = ({ row }) => ["device", "flops_type"].map((key) => row.context.get(key)).filter(Boolean).join(", ");
  return [...groupBy(rows.map(rooflinePoint).filter((p) => p.x && p.y), titleOf)].map(([title, points]) => {
    const peaks = (key) => points.map((p) => p[key]).filter(Boolean).sort((a, b) => a - b);
    const bandwidths = peaks("peakBandwidth");
    return {
      title, points,
      bandwidth: bandwidths[Math.floor(bandwidths.length / 2)],
      // One type has two roofs if only some of the cases use tensor cores.
      roofs: peaks("peakFlops").filter((peak, i, all) => !(all[i + 1] < SAME_ROOF * peak)),
    };
  }).filter(({ bandwidth, roofs }) => bandwidth || roofs.length);
}

/** A colour for each benchmark or, if there is only one, for each limit. */
function rooflineDots(points) {
  const hasNames = points.some((p) => p.row.name !== points[0].row.name);
  const groups = [...groupBy(points, ({ row }) => (hasNames ? row.label ?? row.name : row.diagnosis?.limit ?? row.name))];
  if (groups.length > NUM_COLOURS)
    groups.push(["others", groups.splice(NUM_COLOURS - 1).flatMap(([, members]) => members)]);
  return groups.map(([label, members], colour) => thinDots(label, `c${colour} solid`, members.map(({ x, y, row }) =>
    ({ x, y, tip: `${describeCase(row)}: ${quantity(y, "FLOP/s")} at ${quantity(x, "FLOP/B")}` }))));
}

function rooflineFigure({ title, points, bandwidth, roofs }) {
  const ridges = bandwidth ? roofs.map((roof) => roof / bandwidth) : [];
  const [least, most] = extent([...points.map((p) => p.x), ...ridges]), left = least / 3, right = most * 3;
  const slope = bandwidth ? [left, ridges.at(-1) ?? right].map((x) => [x, x * bandwidth]) : [];
  const flats = roofs.map((roof, i) => [[ridges[i] ?? left, roof], [right, roof]]);
  const lines = [slope, ...flats].filter((line) => line.length);
  const xAxis = makeAxis([left, right], { log: true, margin: 0 });
  const [lowest, highest] = extent([...points.map((p) => p.y), ...lines.flat().map(([, y]) => y)]);
  // A shorter logarithmic axis could have only one tick.
  const yAxis = makeAxis([Math.min(lowest, highest / 30), highest], { log: true });
  const dots = rooflineDots(points);
  const bytes = distinct(points.map((p) => (p.isCounted ? "counted" : "declared"))).sort().join(" or ");
  const peaks = [bandwidth && quantity(bandwidth, "B/s"), ...roofs.map((roof) => quantity(roof, "FLOP/s"))];
  return figure([html("b", {}, title || "Roofline"), muted(peaks.filter(Boolean).join(", "))],
    html("p", { class: "muted" }, `FLOP/s by FLOP/B, with ${bytes} bytes`),
    plot("Roofline", xAxis, yAxis, (x, y) => [
      lines.map((line) => svg("polyline", { class: "roof", points: line.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") })),
      dots.map((set) => drawDots(set, x, y, points.length > 50 ? 2.4 : 3.6))]),
    legend(dots));
}
