// Draws the charts that chart.hpp describes, for the reports and for the what-if page. A report
// holds it as it is, so it imports nothing. Text reaches only the canvas, never the markup.

/**
 * @typedef {any} Native Whatever is Chart.js's own.
 * @typedef {{title: string, isShare: boolean, labels: string[], min?: number, max?: number}} Axis
 *
 * @typedef {object} Series
 * @property {string} label
 * @property {(number | null)[]} values
 * @property {number[]} positions
 * @property {number[]} starts
 * @property {number[]} lows
 * @property {number[]} highs
 * @property {string[]} texts
 * @property {string[]} tones
 * @property {boolean} isReference
 *
 * @typedef {object} Spec
 * @property {string} id
 * @property {'bars' | 'columns' | 'lines' | 'heat'} kind
 * @property {Axis} x
 * @property {Axis} y
 * @property {Axis} colour
 * @property {Series[]} series
 * @property {'none' | 'neighbours' | 'acrossGaps'} joins
 * @property {{x: number, y: number | null, text: string}} [mark]
 */

const Chart = /** @type {Native} */ (globalThis).Chart;

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#000000'];
/** @type {Record<string, string>} */
const toned = {good: '#0072b2', loss: '#e69f00', neutral: '#8c959f'};
const pointStyles = ['circle', 'rect', 'triangle', 'rectRot'];
const ink = '#1b1f24';
const tallestCanvas = 8000; // Browsers leave a much taller one blank.

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = ink;
Chart.defaults.font.family = 'system-ui, sans-serif';
Chart.defaults.devicePixelRatio = Math.max(2, window.devicePixelRatio); // Sharp on paper.

/**
 * @param {Series} series
 * @param {number} index
 */
const colourOf = (series, index, at = 0) =>
  toned[series.tones[at] ?? series.tones[0]] ?? palette[index % palette.length];
/** @param {string} text */
const cut = (text) => ([...text].length > 44 ? `${[...text].slice(0, 41).join('')}...` : text);

/**
 * @param {number | null} value
 * @param {Axis} axis
 */
function show(value, axis) {
  if (value === null) return 'none';
  /** @type {Intl.NumberFormatOptions} */
  const options = {maximumSignificantDigits: 6};
  if (axis.isShare) options.style = 'percent';
  else if (Math.abs(value) >= 1e6) options.notation = 'compact';
  return value.toLocaleString('en-US', options);
}

/** @param {Axis} axis */
function scaleOf(axis) {
  const title = {display: axis.title !== '', text: axis.title};
  if (axis.labels.length > 0) {
    return {
      type: 'category',
      title,
      labels: axis.labels.map((_, index) => `${index}`),
      grid: {display: false},
      ticks: {callback: (/** @type {number} */ index) => cut(axis.labels[index])},
    };
  }
  return {
    type: 'linear',
    title,
    min: axis.min,
    max: axis.max,
    grid: {color: '#eaeef2'},
    ticks: {
      includeBounds: false,
      maxTicksLimit: 10,
      callback: (/** @type {number} */ value) => show(value, axis),
    },
  };
}

/**
 * @param {Spec} spec
 * @param {(item: Native) => string} describe
 * @returns {Native}
 */
function optionsOf(spec, describe) {
  return {
    scales: {x: scaleOf(spec.x), y: scaleOf(spec.y)},
    plugins: {
      legend: {
        display: spec.series.length > 1,
        align: 'end',
        labels: {
          boxWidth: 24,
          boxHeight: spec.kind === 'lines' ? 0 : 12,
          filter: (/** @type {Native} */ item) => item.text !== undefined,
        },
      },
      tooltip: {
        filter: (/** @type {Native} */ item) => item.dataset.label !== undefined,
        callbacks: {title: () => '', label: describe},
      },
    },
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} align
 */
function write(context, text, x, y, align, colour = ink) {
  context.font = `12px ${Chart.defaults.font.family}`;
  context.fillStyle = colour;
  context.textAlign = align;
  context.textBaseline = 'middle';
  context.fillText(text, x, y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[][]} points
 */
function stroke(context, points, width = 1) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  context.strokeStyle = ink;
  context.lineWidth = width;
  context.stroke();
}

/**
 * @param {Spec} spec
 * @param {HTMLElement} frame
 */
function bars(spec, frame) {
  frame.style.height = `${Math.min(tallestCanvas, 80 + spec.y.labels.length * (10 + 18 * spec.series.length))}px`;
  const options = optionsOf(spec, ({datasetIndex, dataIndex}) => {
    const series = spec.series[datasetIndex];
    return `${spec.y.labels[dataIndex]}: ${show(series.values[dataIndex], spec.x)}`;
  });
  options.indexAxis = 'y';
  options.scales.y.ticks.autoSkip = false;
  const reach = spec.series.flatMap((series) => [...series.lows, ...series.highs]);
  options.scales.x.suggestedMin = Math.min(0, ...reach);
  options.scales.x.suggestedMax = Math.max(0, ...reach);
  const longest = Math.max(
    0,
    ...spec.series.flatMap((series) => series.texts.map((text) => text.length)),
  );
  options.layout = {padding: {right: 12 + 7 * longest}};
  const datasets = spec.series.map((series, index) => ({
    label: cut(series.label),
    data: series.values.map((value, at) =>
      series.starts.length > 0 ? [series.starts[at], series.starts[at] + (value ?? 0)] : value,
    ),
    backgroundColor: series.values.map((_, at) => colourOf(series, index, at)),
    minBarLength: 1,
    lows: series.lows,
    highs: series.highs,
    texts: series.texts,
  }));
  const afterDatasetsDraw = (/** @type {Native} */ chart) =>
    datasets.forEach((series, index) => {
      chart
        .getDatasetMeta(index)
        .data.forEach((/** @type {Native} */ bar, /** @type {number} */ at) => {
          if (series.highs[at] > series.lows[at]) {
            const ends = [series.lows[at], series.highs[at]].map((end) =>
              chart.scales.x.getPixelForValue(end),
            );
            stroke(
              chart.ctx,
              ends.map((x) => [x, bar.y]),
            );
            for (const x of ends)
              stroke(chart.ctx, [
                [x, bar.y - 4],
                [x, bar.y + 4],
              ]);
          }
          write(chart.ctx, series.texts[at] ?? '', chart.width - 2, bar.y, 'right');
        });
    });
  return {type: 'bar', data: {datasets}, options, plugins: [{afterDatasetsDraw}]};
}

/**
 * @param {Series} series
 * @param {(number | null)[]} values
 */
const pointsOf = (series, values) =>
  values.map((y, at) => ({x: series.positions[at] ?? `${at}`, y}));

/**
 * @param {Spec} spec
 * @returns {(item: Native) => string}
 */
const describePoint =
  (spec) =>
  ({dataset, raw}) =>
    `${dataset.label} at ${spec.x.labels[raw.x] ?? show(raw.x, spec.x)}: ${show(raw.y, spec.y)}`;

/** @param {Spec} spec */
function columns(spec) {
  const options = optionsOf(spec, describePoint(spec));
  for (const scale of Object.values(options.scales)) scale.stacked = true;
  options.scales.x.offset = spec.x.max === undefined;
  options.scales.x.grid = {display: false, offset: false};
  options.scales.y.ticks.precision = 0;
  const datasets = spec.series.map((series, index) => ({
    label: cut(series.label),
    data: pointsOf(series, series.values),
    backgroundColor: colourOf(series, index),
    barPercentage: 0.9,
    categoryPercentage: 1,
    maxBarThickness: 80,
  }));
  return {type: 'bar', data: {datasets}, options};
}

// A band needs two points, so a point without a neighbour gets a whisker.
/**
 * @param {CanvasRenderingContext2D} context
 * @param {Native} scales
 * @param {Series} series
 * @param {boolean} allAreLone
 */
function drawLoneIntervals(context, scales, {values, positions, lows, highs}, allAreLone) {
  const isKnown = (/** @type {number} */ at) => !allAreLone && (values[at] ?? null) !== null;
  lows.forEach((low, at) => {
    if (!(highs[at] > low) || isKnown(at - 1) || isKnown(at + 1)) return;
    const x = scales.x.getPixelForValue(positions[at] ?? at);
    stroke(
      context,
      [low, highs[at]].map((end) => [x, scales.y.getPixelForValue(end)]),
    );
  });
}

/** @param {Spec} spec */
function lines(spec) {
  const options = optionsOf(spec, describePoint(spec));
  options.interaction = {mode: 'nearest', intersect: false};
  options.scales.x.offset = spec.x.labels.length > 0;
  // A margin would take the axis of a share below 0% or above 100%.
  options.scales.y.grace = spec.y.isShare ? 0 : '8%';
  options.spanGaps = spec.joins === 'acrossGaps';
  options.showLine = spec.joins !== 'none';
  options.layout = {padding: {right: 16}};
  const datasets = spec.series.flatMap((series, index) => {
    const colour = colourOf(series, index);
    const edge = {borderWidth: 0, pointRadius: 0, pointHitRadius: 0, order: 1};
    const line = {
      label: cut(series.label),
      data: pointsOf(series, series.values),
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: series.isReference ? 1.5 : 2,
      borderDash: series.isReference ? [6, 4] : [],
      pointStyle: pointStyles[index % pointStyles.length],
      pointRadius:
        series.isReference || (series.values.length > 40 && !series.values.includes(null))
          ? 0
          : 3.5,
      clip: false,
    };
    if (series.lows.length === 0 || spec.joins === 'none') return [line];
    return [
      line,
      {...edge, data: pointsOf(series, series.lows)},
      {...edge, data: pointsOf(series, series.highs), fill: '-1', backgroundColor: `${colour}33`},
    ];
  });
  const afterDatasetsDraw = (/** @type {Native} */ {ctx, scales, chartArea, data: {mark}}) => {
    if (spec.joins !== 'acrossGaps')
      spec.series.forEach((series) =>
        drawLoneIntervals(ctx, scales, series, spec.joins === 'none'),
      );
    if (!mark || mark.y === null) return;
    const x = scales.x.getPixelForValue(mark.x);
    const y = scales.y.getPixelForValue(mark.y);
    ctx.beginPath();
    ctx.arc(x, y, 9, 0, 2 * Math.PI);
    ctx.strokeStyle = ink;
    ctx.lineWidth = 2;
    ctx.stroke();
    write(ctx, mark.text, x, y + (y - 28 < chartArea.top ? 20 : -20), 'center');
  };
  return {type: 'line', data: {datasets, mark: spec.mark}, options, plugins: [{afterDatasetsDraw}]};
}

// From light to dark in one hue, so that it reads in grey as well.
/** @param {number} share */
function shade(share) {
  const [light, dark] = [
    [235, 244, 250],
    [0, 66, 112],
  ];
  return `rgb(${light.map((part, at) => Math.round(part + share * (dark[at] - part))).join()})`;
}

/**
 * @param {Spec} spec
 * @param {HTMLElement} frame
 */
function heat(spec, frame) {
  frame.style.height = `${Math.min(720, Math.max(280, 110 + 34 * spec.y.labels.length))}px`;
  const known = spec.series.flatMap((row) => row.values).filter((value) => value !== null);
  // By rank, since a few failing designs would otherwise give all good ones one shade.
  const sorted = [...new Set(known)].sort((a, b) => a - b);
  const ranks = new Map(
    sorted.map((value, rank) => [value, sorted.length > 1 ? rank / (sorted.length - 1) : 0.5]),
  );
  const textOf = (/** @type {number | undefined} */ value) =>
    spec.series.flatMap((row) => row.texts.filter((_, x) => row.values[x] === value))[0];
  const options = optionsOf(
    spec,
    ({raw}) => `${spec.x.labels[raw.x]}, ${spec.y.labels[raw.y]}: ${show(raw.value, spec.colour)}`,
  );
  options.plugins.legend.display = false;
  options.interaction = {mode: 'nearest', intersect: false};
  options.layout = {padding: {top: 34}};
  for (const scale of Object.values(options.scales)) scale.offset = true;
  const datasets = spec.series.map((row, y) => ({
    label: row.label,
    pointRadius: 0,
    pointHoverRadius: 0,
    data: row.values.map((value, x) => ({x: `${x}`, y: `${y}`, value})),
  }));
  const drawKey = (/** @type {CanvasRenderingContext2D} */ ctx, /** @type {Native} */ {right}) => {
    for (let step = 0; step < 60; ++step) {
      ctx.fillStyle = shade(step / 59);
      ctx.fillRect(right - 200 + 2 * step, 8, 2, 12);
    }
    write(ctx, `${spec.colour.title}: ${textOf(sorted[0])}`, right - 206, 14, 'right');
    write(ctx, textOf(sorted.at(-1)), right - 74, 14, 'left');
  };
  const afterDatasetsDraw = (/** @type {Native} */ {ctx, scales, chartArea, data: {mark}}) => {
    const width = chartArea.width / spec.x.labels.length;
    const height = chartArea.height / spec.y.labels.length;
    const gap = Math.min(width, height) > 8 ? 1 : 0;
    /** @type {(x: number, y: number) => [number, number, number, number]} */
    const cell = (x, y) => [
      scales.x.getPixelForValue(x) - width / 2,
      scales.y.getPixelForValue(y) - height / 2,
      width - gap,
      height - gap,
    ];
    datasets.forEach((row, y) =>
      row.data.forEach(({value}, x) => {
        const share = ranks.get(value ?? NaN) ?? 0;
        const [left, top] = cell(x, y);
        ctx.fillStyle = value === null ? '#fff' : shade(share);
        ctx.fillRect(...cell(x, y));
        const text = spec.series[y].texts[x];
        if (height < 14 || 7 * text.length > width) return;
        write(
          ctx,
          text,
          left + width / 2,
          top + height / 2,
          'center',
          value !== null && share > 0.55 ? '#fff' : ink,
        );
      }),
    );
    if (known.length > 0) drawKey(ctx, chartArea);
    if (!mark) return;
    ctx.strokeStyle = toned.loss;
    ctx.lineWidth = 4;
    ctx.strokeRect(...cell(mark.x, mark.y));
  };
  return {
    type: 'scatter',
    data: {datasets, mark: spec.mark},
    options,
    plugins: [{afterDatasetsDraw}],
  };
}

/**
 * It takes the place of any chart that the canvas has, whose parent gives it its size.
 * @param {Spec} spec
 * @param {HTMLCanvasElement} canvas
 */
export function drawChart(spec, canvas) {
  Chart.getChart(canvas)?.destroy();
  const frame = /** @type {HTMLElement} */ (canvas.parentElement);
  frame.style.height = '';
  new Chart(canvas, {bars, columns, lines, heat}[spec.kind](spec, frame));
}
