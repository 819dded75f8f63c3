// The dashboard's one component. Its mode is `still` for a card, `explore` for a large graph, or `draw` for a query.
import cytoscape from "cytoscape";
import dagre from "cytoscape-dagre";
import edgehandles from "cytoscape-edgehandles";
import fcose from "cytoscape-fcose";
import css from "./canvas.css";
import { element } from "./dom.js";
import { editor } from "./editor.js";
import { explorer } from "./explorer.js";
import { arrange, fit } from "./layouts.js";
import { elementsOf, styleOf } from "./looks.js";

[dagre, edgehandles, fcose].forEach((extension) => cytoscape.use(extension));
document.head.append(element("style", { textContent: css }));

const mounted = new WeakMap();

export default function render(component) {
  const { parentElement } = component;
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(component));
  const { update, unmount } = mounted.get(parentElement);
  update(component);
  return unmount;
}

function mount({ data, parentElement }) {
  const paper = element("div", { className: "lp-paper", role: "img" });
  const frame = element("div", { className: `lp-canvas lp-${data.mode}` }, paper);
  parentElement.append(frame);
  frame.style.height = `${data.height}px`;
  const cy = cytoscape({ container: paper, userZoomingEnabled: false, boxSelectionEnabled: false, pixelRatio: 2 });
  const canvas = { cy, frame, component: null };
  canvas.show = () => {
    const { data } = canvas.component;
    cy.elements().remove();
    cy.add(elementsOf(data, frame));
    arrange(cy, data.layout);
  };
  const tool = { explore: explorer, draw: editor }[data.mode]?.(canvas);

  // A canvas in a closed tab has no width, so it is laid out when it gets one.
  let width = paper.clientWidth;
  const observer = new ResizeObserver(() => {
    if (!paper.clientWidth || paper.clientWidth === width) return;
    const { data } = canvas.component;
    const again = !width || data.mode === "still";
    width = paper.clientWidth;
    cy.resize();
    again ? arrange(cy, data.layout) : fit(cy);
  });
  observer.observe(paper);

  return {
    update(component) {
      const isNew = component.data.stamp !== canvas.component?.data.stamp;
      canvas.component = component;
      frame.style.height = `${component.data.height}px`;
      paper.ariaLabel = component.data.description;
      cy.resize().style(styleOf(frame));
      if (isNew) (tool?.receive ?? canvas.show)();
    },
    unmount() {
      observer.disconnect();
      cy.destroy();
      frame.remove();
      mounted.delete(parentElement);
    },
  };
}
