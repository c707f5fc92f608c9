// Goes before all else in a report. Once that has loaded, it puts what it found in the page's place.
'use strict';
(() => {
  // The page's policy refuses every request, so each attempt shows as a violation.
  const requests = [];
  document.addEventListener('securitypolicyviolation', (event) => requests.push(event.blockedURI));

  const written = new Map();
  const {fillText} = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    written.set(this.canvas, (written.get(this.canvas) ?? new Set()).add(text));
    fillText.call(this, text, ...place);
  };

  function describe(chart) {
    const {canvas, ctx, data, scales} = chart;
    // Pointing at it brings out the tooltip's errors.
    chart.tooltip.setActiveElements([{datasetIndex: 0, index: 0}], {x: 0, y: 0});
    const {left, top, width, height} = chart.chartArea;
    const area = [left, top, width, height].map((length) => length * chart.currentDevicePixelRatio);
    const pixels = ctx.getImageData(...area).data;
    const axis = (scale) => ({
      title: scale.options.title.text,
      labels: scale.ticks.map((tick) => tick.label),
    });
    return {
      x: axis(scales.x),
      y: axis(scales.y),
      mark: data.mark,
      datasets: data.datasets,
      texts: [...(written.get(canvas) ?? [])],
      hasColour: pixels.some((red, at) => at % 4 === 0 && Math.abs(red - pixels[at + 2]) > 40),
    };
  }

  const all = (selector) => [...document.querySelectorAll(selector)];
  const textsOf = (selector) => all(selector).map((element) => element.textContent);

  function report() {
    const links = all('[src], [href]').map(
      (element) => element.getAttribute('src') ?? element.getAttribute('href'),
    );
    const found = {
      requests: [...requests, ...links.filter((link) => !link.startsWith('data:'))],
      charts: Object.fromEntries(
        all('canvas').map((canvas) => [canvas.id, describe(Chart.getChart(canvas))]),
      ),
      tags: [...new Set(all('*').map((element) => element.localName))],
      scripts: all('script').length,
      title: document.title,
      answer: document.querySelector('main').firstElementChild.textContent,
      headings: textsOf('h2'),
      cells: textsOf('td'),
      keys: all('[data-key]').map((element) => element.dataset.key),
      map: textsOf('#map text'),
      command: textsOf('pre').join(),
      text: document.querySelector('main').innerText,
    };
    const escape = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
    document.documentElement.textContent = JSON.stringify(found).replace(
      /[<>&\u007f-\uffff]/g,
      escape,
    );
  }

  window.addEventListener('load', () => setTimeout(report, 100));
})();
