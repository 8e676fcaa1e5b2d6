// Changes the page in place, so that focus, scrolling, typed text and open details outlive a repaint.

const FIELDS = "input, textarea, select";
const FITTED = ["style", "data-size", "data-inline", "data-terse", "data-legend"];

function patch(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, at) => {
    const there = old.childNodes[at];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName || there.dataset?.key !== node.dataset?.key) there.replaceWith(node);
    else if (there.nodeType !== Node.ELEMENT_NODE) there.nodeValue = node.nodeValue;
    else if (!there.isEqualNode(node)) patchElement(there, node);
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function patchElement(there, node) {
  const reset = there.matches(FIELDS) && (there.matches("select") || there.defaultValue !== node.defaultValue);
  const value = node.value;
  // A table keeps the size that it was fitted to, or it would be laid out twice.
  const kept = node.matches(".tk-table") ? FITTED : ["open"];
  for (const { name } of [...there.attributes]) if (!node.hasAttribute(name) && !kept.includes(name)) there.removeAttribute(name);
  for (const { name, value } of node.attributes) if (there.getAttribute(name) !== value) there.setAttribute(name, value);
  patch(there, node);
  if (reset && !there.matches("[type=range]:active")) there.value = value;
  if (there.matches("[type=checkbox], [type=radio]")) there.checked = node.checked;
}

function make(tag, className, textContent, data = {}) {
  const element = Object.assign(document.createElement(tag), { className, textContent });
  Object.assign(element.dataset, data);
  return element;
}
