import * as Plot from "@observablehq/plot";
import type { Probe } from "../evaluate/outcomes.ts";
import type { MethodScore } from "../evaluate/summary.ts";
import { methodName } from "./methods.ts";

const STYLE = { fontFamily: "inherit", fontSize: "12px", overflow: "visible" };

function colourOf({ select }: MethodScore): string {
  return select === "gain" || select === "relevance" ? `var(--${select})` : "var(--muted)";
}

export function methodsChart(scores: MethodScore[], width: number) {
  const y = ({ select }: MethodScore) => methodName(select);
  return Plot.plot({
    width,
    height: 50 + 32 * scores.length,
    marginLeft: 120,
    marginBottom: 38,
    style: STYLE,
    x: { domain: [0, 100], label: "Avg, with its 95% interval", labelArrow: false, grid: true, ticks: 5 },
    y: { domain: scores.map(y), label: null, tickSize: 0 },
    color: { type: "identity" },
    marks: [
      Plot.barX(scores, { x: "avg", y, fill: colourOf, fillOpacity: 0.55, insetTop: 3, insetBottom: 3, rx: 3 }),
      Plot.ruleY(scores, {
        x1: (score) => score.avgInterval[0],
        x2: (score) => score.avgInterval[1],
        y,
        marker: "tick",
      }),
    ],
  });
}

/** Shape says whether a passage holds the answer, and colour whether the model then gave it. */
export function probesChart(probes: Probe[], width: number) {
  return Plot.plot({
    width,
    height: 280,
    marginBottom: 38,
    style: STYLE,
    x: { label: "Relevance", labelArrow: false, grid: true, nice: true },
    y: { label: "Measured gain", labelArrow: false, grid: true, nice: true },
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      Plot.dot(probes, {
        x: "relevance",
        y: "gain",
        r: 4,
        strokeWidth: 1.75,
        symbol: ({ holds }: Probe) => (holds ? "circle" : "times"),
        stroke: ({ answered }: Probe) => (answered ? "var(--gain)" : "var(--bad)"),
      }),
    ],
  });
}

export function lossChart(losses: number[], width: number) {
  const points = losses.map((loss, i) => ({ step: i + 1, loss }));
  const line = { x: "step", y: "loss", stroke: "var(--gain)" };
  return Plot.plot({
    width,
    height: 170,
    marginBottom: 38,
    style: STYLE,
    x: {
      label: "Step",
      labelArrow: false,
      interval: 1,
      type: "linear",
      ticks: Math.min(8, losses.length),
      tickFormat: "d",
    },
    y: { label: "Loss", labelArrow: false, grid: true, zero: true, nice: true, ticks: 4 },
    marks: [
      Plot.dot(points, { ...line, r: 1.5, opacity: 0.5 }),
      Plot.lineY(
        points,
        Plot.windowY({ k: Math.ceil(losses.length / 10), anchor: "end" }, { ...line, strokeWidth: 2 }),
      ),
    ],
  });
}
