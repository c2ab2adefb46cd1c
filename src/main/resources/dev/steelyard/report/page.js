// Holds which plan and which step are shown.

(() => {
  let plan = null;
  let selected = null;

  function select(id) {
    selected = id;
    byId('finder').value = id ?? '';
    graph.highlight(id);
    panel.show(plan, id, select);
    if (id !== null) graph.reveal(id);
  }

  function choose(chosen) {
    plan = chosen;
    graph.draw(plan);
    select(selected);
  }

  document.title = `${data.flow} · Steelyard`;
  fill(byId('flow'), [named(data.flow)]).title = data.flow;
  data.steps.forEach(step => byId('finder').add(new Option(step.id, step.id)));
  byId('finder').onchange = event => select(event.target.value || null);
  document.onkeydown = event => {
    if (event.key === 'Escape') select(null);
  };
  plans.build(choose);
  graph.build(select);
  choose(data.plans[0]);
  viewport.open();
  graph.reveal(data.steps[0].id);
})();
