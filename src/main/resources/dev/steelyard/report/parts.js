'use strict';

// The data, and the small pieces that each part of the page is made of.

const data = JSON.parse(document.getElementById('data').textContent);
const byId = id => document.getElementById(id);
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

// Characters that would hide, break a line or reverse what follows them.
const UNSEEN = /([\0-\x08\x0b\x0c\x0e-\x1f\u2028-\u202e\u2066-\u2069])/;

/** A string among the children becomes text, never markup. */
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  return fill(element, children);
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    for (const part of typeof child === 'string' ? exposed(child) : [child]) element.append(part);
  }
  return element;
}

function exposed(text) {
  return text.split(UNSEEN).map((part, index) => {
    if (index % 2 === 0) return part;
    const sign = document.createElement('bdi');
    sign.className = 'unseen';
    sign.dataset.code = 'U+' + part.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    sign.append(part);
    return sign;
  });
}

/** A user's name, whose direction must not disturb its neighbours. */
const named = text => el('bdi', '', text);

const count = number => number.toLocaleString('en-US');
const brief = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3}).format;
const rows = (number, format = count) => `${format(number)} ${number === 1 ? 'row' : 'rows'}`;

function bytes(number) {
  const unit = Math.floor((String(number).length - 1) / 3);
  return unit === 0 ? `${number} B` : `${(number / 1000 ** unit).toFixed(1)} ${'kMGTPE'[unit - 1]}B`;
}

const seconds = number => number < 0.001 ? '< 1 ms' : number < 1 ? `${Math.round(number * 1000)} ms` : `${number.toFixed(2)} s`;

function bar(value, most) {
  const filled = el('span', 'filled');
  filled.style.width = value > 0 ? `max(2px, ${100 * value / most}%)` : 0;
  return el('span', 'bar', filled);
}

// The counts share no factor, so 42 sites get a pair of their own.
const COLOURS = 7;
const SHAPES = 6;
const databases = data.sites.map(site => site.name).filter(name => name !== 'engine');

function siteClass(site) {
  const index = databases.indexOf(site);
  return index < 0 ? 'engine' : `colour-${index % COLOURS} shape-${index % SHAPES}`;
}

const badge = site => el('span', `badge ${siteClass(site)}`);
const siteName = site => el('span', 'site', badge(site), named(site));
