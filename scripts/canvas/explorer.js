// Looking at a large graph: zooming, lighting up neighbours, and telling Python what was clicked.
import { button, element } from "./dom.js";
import { fit } from "./layouts.js";

export function explorer(canvas) {
  const { cy, frame } = canvas;
  const zoom = (factor, renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 }) =>
    cy.zoom({ level: cy.zoom() * factor, renderedPosition });
  const save = () => {
    const bg = getComputedStyle(frame).getPropertyValue("--st-background-color").trim();
    element("a", { href: cy.png({ full: true, scale: 2, bg }), download: "graph.png" }).click();
  };
  const hint = element("div", { className: "lp-hint" });
  const tools = [
    button("+", () => zoom(1.3), "Zoom in"),
    button("−", () => zoom(1 / 1.3), "Zoom out"),
    button("Fit", () => fit(cy)),
    button("PNG", save, "Save as a picture"),
  ];
  frame.append(element("div", { className: "lp-tools" }, ...tools), hint);

  // The bare wheel scrolls the page. A pinch arrives as a wheel with Ctrl.
  frame.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1, { x: event.offsetX, y: event.offsetY });
  };

  cy.on("mouseover", "[index]", ({ target }) => {
    const near = target.isNode() ? target.closedNeighborhood() : target.union(target.connectedNodes());
    cy.elements("[index]").not(near).addClass("dimmed");
    near.edges(".counted").addClass("lit");
    const name = (target.isNode() ? [target] : [target.source(), target.target()]).map((node) => node.data("label"));
    const weight = target.data("weight") ? ` · ${target.data("weight").toLocaleString("en")}` : "";
    hint.textContent = name.join(" → ") + weight;
    frame.style.cursor = "pointer";
  });
  cy.on("mouseout", "[index]", () => {
    cy.elements().removeClass("dimmed lit");
    hint.textContent = frame.style.cursor = "";
  });
  cy.on("tap", "[index]", ({ target }) => {
    const { data, setTriggerValue } = canvas.component;
    setTriggerValue("clicked", { stamp: data.stamp, is_node: target.isNode(), index: target.data("index") });
  });
}
