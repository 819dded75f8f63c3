// A list of labels that narrows as one types.
import { button, element } from "./dom.js";

const MOST_LISTED = 200;

export function pickLabel(frame, labels, at, onPick) {
  const list = element("div", { className: "lp-choices" });
  const field = element("input", { placeholder: "Find a label", ariaLabel: "Find a label" });
  const picker = element("div", { className: "lp-picker" }, field, list);
  const close = () => frame.focus({ preventScroll: true });
  const choice = (label) => button(label ?? "anything", () => (close(), onPick(label)));
  field.oninput = () => {
    const typed = field.value.trim().toLowerCase();
    const name = (label) => (label ?? "anything").toLowerCase();
    const fitting = [...labels, null].filter((label) => name(label).includes(typed));
    fitting.sort((a, b) => (name(b) === typed) - (name(a) === typed));
    list.replaceChildren(...(fitting.length ? fitting.slice(0, MOST_LISTED).map(choice) : ["No label has that."]));
  };
  picker.onkeydown = (event) => {
    event.stopPropagation();
    const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (next) (event.target === field ? list.firstElementChild : (event.target[next] ?? field))?.focus();
    if (event.key === "Enter" && event.target === field) list.firstElementChild?.click();
    if (event.key === "Escape") close();
  };
  list.onmousedown = (event) => event.preventDefault(); // keeps the focus in the picker
  picker.addEventListener("focusout", (event) => picker.contains(event.relatedTarget) || setTimeout(() => picker.remove()));
  field.oninput();
  frame.append(picker);
  picker.style.left = `${Math.max(8, Math.min(at.x, frame.clientWidth - picker.offsetWidth - 8))}px`;
  picker.style.top = `${Math.max(8, Math.min(at.y, frame.clientHeight - picker.offsetHeight - 8))}px`;
  field.focus({ preventScroll: true });
}
