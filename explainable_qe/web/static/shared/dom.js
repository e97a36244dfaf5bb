// Views describe what they want with `h`, and `render` changes only what differs. Focus, scroll, a selection and a
// button that is being pressed therefore outlast a redraw. Users' text only ever becomes text or an attribute's value.

const drawn = new WeakMap(); // the properties that each element was last given

// `key` tells siblings apart. `html` is markup from the server, which has escaped users' text in it.
export const h = (tag, properties = {}, ...children) => ({ tag, properties, children });

export function render(parent, ...children) {
  const byKey = new Map();
  const inOrder = [];
  for (const node of parent.childNodes) {
    const key = drawn.get(node)?.key;
    if (key === undefined) inOrder.push(node);
    else byKey.set(key, node);
  }
  let next = 0;
  const nodes = children.flat(Infinity).map((child) => {
    const key = child?.properties?.key;
    return update(key === undefined ? inOrder[next++] : byKey.get(key), child);
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let place = parent.firstChild;
  for (const node of nodes) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function update(old, child) {
  if (!child?.tag) {
    // A child that is left out is an empty text, so that those after it keep their places.
    const text = child || child === 0 ? `${child}` : "";
    if (!(old instanceof Text)) return new Text(text);
    if (old.data !== text) old.data = text;
    return old;
  }
  const node = old?.localName === child.tag ? old : document.createElement(child.tag);
  const before = drawn.get(node) ?? {};
  const { key: _, html, value, checked, ...attributes } = { ...blank(before), ...child.properties };
  drawn.set(node, child.properties);
  for (const [name, wanted] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = wanted;
    else if (wanted === before[name]) continue;
    else if (wanted === false || wanted == null) node.removeAttribute(name);
    else node.setAttribute(name, wanted === true ? "" : wanted);
  }
  if (html == null) render(node, child.children);
  else if (html !== before.html) replaceHtml(node, html);
  if (value != null && `${node.value}` !== `${value}`.replace(/\r\n?/g, "\n")) node.value = value;
  if (value != null && node.localName === "option") node.value = value;
  if (checked != null) node.checked = checked;
  return node;
}

const blank = (properties) => Object.fromEntries(Object.keys(properties).map((name) => [name, null]));

// The focus goes to whatever now stands where it was.
function replaceHtml(node, html) {
  const index = [...node.querySelectorAll("*")].indexOf(document.activeElement);
  node.innerHTML = html;
  if (index >= 0) focus(node.querySelectorAll("*")[index], { preventScroll: true });
}

export function focus(element, options) {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus(options);
}

// As if it were typed, so that Ctrl+Z takes it back. Offsets count UTF-16 units.
export function typeInto(box, start, end, text) {
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, end);
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}
