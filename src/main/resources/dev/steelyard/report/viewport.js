// Panning and zooming. The browser scrolls, so its keys, its bars and touch all work.

const viewport = (() => {
  const LEAST_READABLE = 0.5;
  const LARGEST_FIT = 1.35;
  const MARGIN = 24;
  const view = byId('viewport');
  const {width, height} = data.whole;
  let scale = 1;

  const fitting = () => Math.min(LARGEST_FIT, (view.offsetWidth - MARGIN) / width, (view.offsetHeight - MARGIN) / height);

  /** The point under the pointer, or else the middle of the view, stays where it is. */
  function zoom(wanted, pointer) {
    const frame = view.getBoundingClientRect();
    const x = pointer?.clientX ?? frame.x + frame.width / 2;
    const y = pointer?.clientY ?? frame.y + frame.height / 2;
    const before = byId('sheet').getBoundingClientRect();
    scale = Math.min(3, Math.max(wanted, Math.min(fitting(), LEAST_READABLE)));
    byId('canvas').style.transform = `scale(${scale})`;
    Object.assign(byId('sheet').style, {width: `${width * scale}px`, height: `${height * scale}px`});
    const after = byId('sheet').getBoundingClientRect();
    const growth = after.width / (before.width || after.width);
    view.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }

  byId('zoom-in').onclick = () => zoom(scale * 1.3);
  byId('zoom-out').onclick = () => zoom(scale / 1.3);
  byId('fit').onclick = () => zoom(fitting());
  view.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(scale * Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 150), event);
  }, {passive: false});
  view.onpointerdown = event => {
    if (event.pointerType === 'mouse' && event.target.closest('#sheet') && !event.target.closest('button')) {
      view.setPointerCapture(event.pointerId);
    }
  };
  view.onpointermove = event => {
    if (view.hasPointerCapture(event.pointerId)) view.scrollBy(-event.movementX, -event.movementY);
  };

  return {
    /** A flow too large to read when whole opens at a readable size. It follows the window until the reader zooms. */
    open() {
      const follow = () => {
        zoom(fitting() < LEAST_READABLE ? 0.8 : fitting());
        const followed = scale;
        window.onresize = () => scale === followed && follow();
      };
      follow();
    },
  };
})();
