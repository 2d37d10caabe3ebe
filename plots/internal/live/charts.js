// Replaces each queued still image with a live chart. `packed` is ECharts, as gzip in base64.
async function salamanderStart(packed) {
  if (window.salamanderLoading) return;
  window.salamanderLoading = true;
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  const source = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  // With these names shadowed, ECharts neither registers with require.js nor touches the page's globals.
  const echarts = {};
  new Function("exports", "module", "define", source)(echarts, {}, undefined);

  // User text only ever becomes textContent.
  function element(tag, style, text) {
    const e = document.createElement(tag);
    e.style.cssText = style;
    e.textContent = text || "";
    return e;
  }

  function themed(option, ink) {
    const faint = { lineStyle: { color: "rgba(136,136,136,0.3)" } };
    for (const axis of [].concat(option.xAxis || [], option.yAxis || [])) {
      axis.axisLabel = { ...axis.axisLabel, color: ink };
      Object.assign(axis, { nameTextStyle: { color: ink }, splitLine: faint, axisTick: { show: false } });
    }
    for (const map of option.visualMap || []) Object.assign(map, { textStyle: { color: ink }, itemWidth: 12, precision: 3, inactiveColor: "transparent" });
    for (const series of option.series) {
      if (series.markLine) Object.assign(series.markLine, { precision: 12, lineStyle: { color: ink, ...series.markLine.lineStyle } });
      if (series.type === "heatmap") Object.assign(series, { emphasis: { itemStyle: { borderColor: ink, borderWidth: 2 } }, label: { ...series.label, color: ink } });
    }
    if (option.radar) Object.assign(option.radar, { axisName: { color: ink }, splitLine: faint, axisLine: faint });
    option.legend = { ...option.legend, textStyle: { color: ink }, data: option.legend.data?.filter((name) => name) };
    option.animation = false;
    option.tooltip = { confine: true, formatter: (item) => element("div", "max-width:420px;white-space:normal", item.name) };
    return option;
  }

  function showReplies(panel, cells, [problem, expression], title) {
    const p = cells.problems[problem], contrast = p.contrasts?.[expression];
    if (!contrast) return panel.replaceChildren(element("b", "", title), element("div", "", "This result does not hold the problem's replies."));
    const pair = element("div", "display:flex;gap:16px;margin-top:6px");
    for (const [name, reply] of [["With", p.replies[contrast.with]], ["Without", p.replies[contrast.without]]]) {
      const side = element("div", "flex:1;min-width:0");
      side.append(element("b", "", `${name} ${cells.expressions[expression]}`), element("div", "opacity:0.8", reply.summary),
        element("div", "white-space:pre-wrap;overflow-wrap:anywhere;margin-top:4px", reply.text));
      pair.append(side);
    }
    panel.replaceChildren(element("b", "", title), element("div", "white-space:pre-wrap", p.title), pair);
  }

  let redraws = [];
  function draw(spec, holder) {
    const box = element("div", "");
    box.className = "salamander-live";
    holder.append(box);
    const chart = echarts.init(box, null, { renderer: "svg", width: box.clientWidth || 760, height: spec.height });
    let layout, drawn;
    const redraw = () => {
      const width = box.clientWidth || chart.getWidth(), ink = getComputedStyle(box).color || "#888";
      if (!box.isConnected || drawn === width + ink) return;
      drawn = width + ink;
      const option = themed(structuredClone(spec.option), ink);
      layout = salamanderLayOut(option, width, spec.height);
      chart.clear();
      chart.resize({ width, height: layout.height });
      chart.setOption(option);
    };
    redraw();
    redraws.push(redraw);
    new ResizeObserver(() => requestAnimationFrame(redraw)).observe(box); // a redraw changes the height
    holder.querySelector("img").classList.add("salamander-still");
    for (const type of spec.parts ? ["mouseover", "mouseout", "click"] : []) {
      chart.on(type, (item) => {
        const row = item.componentType === "series" ? item.dataIndex : item.data.coord?.[1]; // an interval covers its bar
        document.dispatchEvent(new CustomEvent("salamander-" + type, { detail: spec.parts[layout.rows[row]] }));
      });
    }
    if (spec.cells) {
      const panel = element("div", "padding:8px 12px;background:rgba(136,136,136,0.12)", "Click a cell to see the replies behind it.");
      panel.className = "salamander-live salamander-replies";
      holder.append(panel);
      chart.on("click", (item) => showReplies(panel, spec.cells, [item.value[0], layout.rows[item.value[1]]], item.name));
    }
  }

  // Paper gets the still image, which is laid out for it.
  document.head.append(element("style", "",
    "@media screen { img.salamander-still { display: none !important } } @media print { .salamander-live { display: none } }"));
  const restyle = () => setTimeout(() => redraws.forEach((redraw) => redraw()), 100);
  new MutationObserver(restyle).observe(document.body, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);

  // A notebook may attach an output only when it scrolls into view, so charts wait for their element.
  let timer;
  window.salamanderDraw = () => {
    clearTimeout(timer);
    window.salamanderCharts = (window.salamanderCharts || []).filter((spec) => {
      const holder = document.getElementById(spec.id);
      if (holder && !holder.querySelector(".salamander-live")) draw(spec, holder);
      return !holder;
    });
    if (window.salamanderCharts.length) timer = setTimeout(window.salamanderDraw, 500);
  };
  window.salamanderDraw();
}
