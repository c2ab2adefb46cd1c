// The head of the page: the figures of one plan, or the bars of several.

const plans = (() => {
  const figure = (term, value, className = '') => el('div', className, el('dt', '', term), el('dd', '', value));
  const moved = plan => sum(plan.transfers, 'bytes');

  function verdict(plan) {
    const first = data.plans[0];
    if (plan === first) return el('span', 'quiet', 'the reference');
    const differing = data.comparison.differences.filter(({having, lacking}) => [having, lacking].includes(plan.name));
    return differing.length === 0
      ? el('span', 'right', `✓ same as ${first.name}`)
      : el('span', 'wrong', `✗ ${count(sum(differing, 'rows'))} differ from ${first.name}`);
  }

  function row(plan, choose) {
    const radio = Object.assign(el('input', ''), {type: 'radio', name: 'plan', value: plan.name, checked: plan === data.plans[0]});
    radio.onchange = () => choose(plan);
    const times = data.plans.map(other => other.seconds);
    const quickest = Math.min(...times);
    const pace = plan.seconds === quickest ? 'quickest' : quickest > 0 && `${(plan.seconds / quickest).toFixed(1)} × as long`;
    const measure = (filled, value, aside) => el('td', '', el('div', 'measure', filled, el('b', 'number', value), el('span', 'quiet', aside)));
    const element = el('tr', '',
      el('th', '', el('label', '', radio, plan.name)),
      measure(bar(plan.seconds, Math.max(...times)), seconds(plan.seconds), pace),
      measure(bar(moved(plan), Math.max(...data.plans.map(moved))), bytes(moved(plan)), rows(sum(plan.transfers, 'rows'))),
      el('td', '', verdict(plan)));
    element.onclick = event => event.target.closest('label') || radio.click();
    return element;
  }

  return {
    build(choose) {
      const [first] = data.plans;
      byId('command').textContent = `Steelyard ${data.comparison ? 'compare' : 'explain'}`;
      if (!data.comparison) {
        fill(byId('figures'), [
          figure('Plan', first.name),
          figure('Estimated time', seconds(first.estimate)),
          figure('Data moved', bytes(moved(first))),
          figure('Steps', count(data.steps.length))]);
        return;
      }
      fill(byId('figures'), [
        data.comparison.differences.length === 0
          ? figure('Result', `The plans agree on all ${rows(data.comparison.rows)}`, 'right')
          : figure('Result', 'The plans give different rows', 'wrong')]);
      fill(byId('plans'), data.plans.map(plan => row(plan, choose)));
      byId('comparison').hidden = false;
    },
  };
})();
