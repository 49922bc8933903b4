// Draws differ in scale, so each result is shown relative to its own reference.
const PLOT = { width: 420, height: 170, left: 44, right: 8, top: 10, bottom: 24 };
const GAP_SCALES = [1, 2, 4, 8, 12];
const RATIO_SCALES = [2, 4, 10].map(Math.log);

const drawName = (number) => (number ? `draw ${number}` : "own");

function plots(draws) {
  const hasErrors = draws[0].reference_se !== null;
  const gaps = draws.map((draw) => (draw.estimate === null ? null : (draw.estimate - draw.reference_estimate) / draw.unit));
  const ratios = draws.map((draw) => (draw.se > 0 && draw.reference_se > 0 ? Math.log(draw.se / draw.reference_se) : null));
  const percent = (gap) => 100 * gap * draws[0].unit / Math.abs(draws[0].reference_estimate);
  const estimates = hasErrors
    ? plot("Estimate minus reference, in reference SEs", gaps, settings.band, GAP_SCALES, (gap) => gap)
    : plot("Estimate minus reference, in percent of the reference", gaps, settings.band, GAP_SCALES, percent);
  const errors = () => plot("Standard error over the reference's", ratios, Math.log(settings.bandOfErrors[1]), RATIO_SCALES, Math.exp);
  return element("div", { class: "plots" }, estimates, hasErrors && errors());
}

function plot(title, values, band, scales, unit) {
  const { width, height, left, right, top, bottom } = PLOT;
  const reach = scales.find((scale) => values.every((value) => Math.abs(value || 0) < scale)) ?? scales.at(-1);
  const x = (number) => left + ((number + 0.5) / values.length) * (width - left - right);
  const y = (value) => top + ((reach - Math.max(-reach, Math.min(reach, value))) / (2 * reach)) * (height - top - bottom);
  const label = (text, attributes) => element("text", { "text-anchor": "middle", ...attributes }, text);

  function point(value, number) {
    if (value === null || Number.isNaN(value)) return label("\u2715", { x: x(number), y: y(0) + 4, class: "absent" });
    const hint = element("title", {}, `${drawName(number)}: ${figure(unit(value))}`);
    const side = Math.abs(value) <= band ? "inside" : "outside";
    if (Math.abs(value) <= reach) return element("circle", { cx: x(number), cy: y(value), r: 4, class: side }, hint);
    return element("path", { d: `M${x(number)} ${y(value)}l5 ${Math.sign(value) * 9}h-10z`, class: side }, hint);
  }

  const ticks = [-reach, 0, reach, ...(reach < 5 * band ? [-band, band] : [])];
  const every = Math.ceil(values.length / 10);
  const picture = element(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    element("rect", { x: left, y: y(band), width: width - left - right, height: y(-band) - y(band), class: "band" }),
    element("line", { x1: left, x2: width - right, y1: y(0), y2: y(0), class: "reference" }),
    ticks.map((tick) => label(String(Number(unit(tick).toPrecision(3))), { x: left - 6, y: y(tick) + 4, "text-anchor": "end" })),
    values.map((_, number) => number % every === 0 && label(String(number || "own"), { x: x(number), y: height - 6 })),
    values.map(point),
  );
  return element("figure", {}, element("figcaption", {}, title), picture);
}
