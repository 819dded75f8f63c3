// Text only ever goes in as text, never as markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(text, onclick, title = text) {
  return element("button", { type: "button", title, ariaLabel: title, onclick }, text);
}
